#include "app/common/protocol/Snapshot.h"
#include "tests/support/Yard.h"

#include <QDir>
#include <QRandomGenerator>

namespace ty::test {

/// A job runs in its own copy of the project, as `trainctl` submits it by default.
class OwnFolderTest : public QObject {
    Q_OBJECT

    /// Runs a shell line in the project, in which `run` is `trainctl run` with a small size.
    static QString inShell(const Yard& yard, const QString& line)
    {
        return withGit(yard, "PATH=" + programPath({}) + ":$PATH; run() { trainctl run --cpus 0.01 \"$@\"; }; " + line);
    }

    static Job ended(Yard& yard, const QString& line)
    {
        return yard.waitFor(inShell(yard, line), JobStatus::Completed);
    }

    /// Submits while the queue is paused, and lets the jobs go after `edit`.
    static QString logAfterEdit(Yard& yard, const QString& submit, const QString& edit)
    {
        const QString id = inShell(yard, "trainctl queue pause >&2; " + submit);
        inShell(yard, edit + "; trainctl queue resume");
        return QString::fromUtf8(yard.log(yard.waitForEnd(id).id)).trimmed();
    }

    static QStringList listed(Yard& yard, const Job& job, FileScope scope)
    {
        QStringList paths;
        for (const FileEntry& entry : must(yard.api().files(job.id, {}, true, scope).wait()).items) {
            if (entry.kind == FileKind::File && !entry.path.contains("/.git/"))
                paths << entry.path;
        }
        paths.sort();
        return paths;
    }

    static qint64 megabytesIn(const Yard& yard, const QString& folder)
    {
        return shell(yard, "du -sm '" + folder + "' | cut -f1").toLongLong();
    }

private slots:
    void aWaitingJobRunsWhatWasSubmitted_data()
    {
        QTest::addColumn<QString>("setUp");
        QTest::addColumn<QString>("submit");
        const QString venv = "python3 -m venv --without-pip .venv; . .venv/bin/activate; "
                             "site=$(echo .venv/lib/python*/site-packages); ";
        QTest::newRow("script") << "" << "cd src; run -- python -m pkg.model";
        QTest::newRow("full path") << "" << "run -- python $PWD/src/pkg/model.py";
        QTest::newRow("full path in a script") << "" << "run -- bash -c \"python '$PWD/src/pkg/model.py'\"";
        QTest::newRow("from the home") << "" << "cd; run -- python code/src/pkg/model.py";
        QTest::newRow("from elsewhere") << "mkdir ../other" << "cd ../other; run -- python ../code/src/pkg/model.py";
        QTest::newRow("job file") << "echo '{name: a, startupFile: pkg/model.py, compute: {cpus: 0.01}}' > src/j.yaml"
                                  << "trainctl submit src/j.yaml";
        QTest::newRow("PYTHONPATH") << "" << "PYTHONPATH=/none:$PWD/src run -- python train.py";
        QTest::newRow("PYTHONPATH through a link")
            << "ln -s code ../alias" << "run -e PYTHONPATH=$HOME/alias/src -- python train.py";
        QTest::newRow("PYTHONPATH of a script") << "echo \"export PYTHONPATH=$PWD/src; python train.py\" > launch.sh"
                                                << "run -- bash launch.sh";
        QTest::newRow("PYTHONPATH of one line")
            << "echo \"A='b c' PYTHONPATH=$PWD/src nohup python train.py & wait \\$!\" > launch.sh"
            << "run -- bash launch.sh";
        QTest::newRow("PYTHONPATH of one line of sh")
            << "echo \"PYTHONPATH=$PWD/src python train.py\" > launch.sh" << "run -- sh launch.sh";
        QTest::newRow("PYTHONPATH of env") << "" << "run -- env PYTHONPATH=$PWD/src python train.py";
        QTest::newRow("editable, with another PYTHONPATH")
            << venv + "echo $PWD/src > $site/pkg.pth" << "run -- bash -c 'PYTHONPATH=. .venv/bin/python train.py'";
        const auto inScript = [](const char* name, const QString& line) {
            QTest::newRow(name) << "echo \"" + line + "\" > launch.sh" << "run -- bash launch.sh";
        };
        inScript("cd in a script", "cd $PWD/src; cat pkg/model.py | python");
        inScript("full path in a script file", "ROOT=$PWD; python -u \\$ROOT/src/pkg/model.py");
        QTest::newRow("full path of a second script")
            << "echo 'echo $1' > src/b.sh; echo \"bash $PWD/src/b.sh submitted\" > a.sh"
            << "run -- bash a.sh; echo 'echo edited' > src/b.sh";
        QTest::newRow("full path of settings")
            << "echo -n submitted > c.json"
            << "C=$PWD/c.json run -- python -c 'import os; print(open(os.environ[\"C\"]).read())'; echo > c.json";
        QTest::newRow("PYTHONPATH of a launcher")
            << "echo \"import os, subprocess; subprocess.run(['python', 'train.py'], env=os.environ | {'PYTHONPATH': "
               "'$PWD/src'})\" > go.py"
            << "run -- python go.py";
        QTest::newRow("PYTHONPATH of a Makefile")
            << "printf \"all:\\n\\t@PYTHONPATH=$PWD/src python train.py\" > Makefile" << "run -- make";
        QTest::newRow("sys.path") << "sed -i \"1i import sys; sys.path.append('$PWD/src')\" train.py"
                                  << "run -- python train.py";
        QTest::newRow("editable") << venv + "echo $PWD/src > $site/pkg.pth"
                                  << ". .venv/bin/activate; run -- python train.py";
        QTest::newRow("editable, isolated") << venv + "echo $PWD/src > $site/pkg.pth; echo 'exit(1)' > pkg.py"
                                            << "run -- .venv/bin/python -u -I train.py";
        QTest::newRow("editable, without the environment")
            << venv + "echo $PWD/src > $site/pkg.pth; echo '.venv/bin/python -E train.py' > a.sh"
            << "run -e PYTHONHOME=/none -- bash a.sh";
        QTest::newRow("editable, isolated by a launcher")
            << venv
                   + "echo $PWD/src > $site/pkg.pth; echo \"import subprocess, sys; "
                     "subprocess.run([sys.executable, '-X', 'dev', '-I', 'train.py'])\" > go.py"
            << "run -- .venv/bin/python go.py";
        QTest::newRow("editable, isolated by its first line")
            << venv
                   + "echo $PWD/src > $site/pkg.pth; sed -i \"1i #!$PWD/.venv/bin/python -E\" train.py; chmod +x "
                     "train.py"
            << "run -- ./train.py";
        QTest::newRow("environment beside the project")
            << "python3 -m venv --without-pip ../beside; echo $PWD/src > $(echo ../beside/lib/*/site-packages)/pkg.pth"
            << "run -- ../beside/bin/python -I train.py";
        QTest::newRow("editable, not activated")
            << venv + "echo $PWD/src > $site/pkg.pth" << "run -- .venv/bin/python train.py";
    }

    void aWaitingJobRunsWhatWasSubmitted()
    {
        QFETCH(QString, setUp);
        QFETCH(QString, submit);
        Yard yard;
        yard.write("train.py", "import pkg.model\n");
        yard.write("src/pkg/__init__.py");
        yard.write("src/pkg/model.py", "print('submitted')\n");
        inShell(yard, "git init -q; " + setUp);
        QCOMPARE(logAfterEdit(yard, submit, "echo 'print(\"edited\")' | tee train.py > src/pkg/model.py"), "submitted");
        inShell(yard, "test -z \"$(find ~ -name 'trainyard-*.pth')\"");
    }

    void whatLiesBesideAnEarlierModelIsFoundAndItsLogsAreNot()
    {
        Yard yard;
        for (const char* name : {"m.pt", "args.json", "train.log"})
            yard.write(QString("logs/a/") + name);
        QCOMPARE(yard.log(yard.run("ls logs/*", "code: " + yard.path()).id), "args.json\nm.pt\n");
    }

    void theEnvironmentsOwnSitecustomizeStillRuns()
    {
        Yard yard;
        writeFile(yard.home() + "/lib/sitecustomize.py", "print('theirs')\n");
        QCOMPARE(yard.log(ended(yard, "PYTHONPATH=~/lib run -- python -c 'print(1)'").id), "theirs\n1\n");
    }

    void eachJobOfASweepHasItsOwnModelAndTheEarlierOneStays()
    {
        Yard yard;
        yard.write("out/ckpt.pt", "by hand");
        yard.write("train.sh", "cat out/ckpt.pt; echo $1 > out/ckpt.pt");
        yard.write("job.yaml", "{name: s, startupFile: train.sh, sweep: {lr: [1, 2, 3, 4]}, compute: {cpus: 0.01}}");
        const QStringList ids = inShell(yard, "trainctl submit job.yaml").split('\n');
        QStringList models;
        for (const QString& id : ids) {
            QCOMPARE(yard.completedLog(id), "by hand");
            models << readFile(yard.job(id).workFolder + "/out/ckpt.pt").trimmed();
        }
        models.sort();
        QCOMPARE(models, (QStringList{"--lr=1", "--lr=2", "--lr=3", "--lr=4"}));
        QCOMPARE(readFile(yard.path("out/ckpt.pt")), "by hand");
    }

    void itStartsInTheSameSubFolderAndFindsIgnoredFilesAndData()
    {
        Yard yard;
        yard.write(".gitignore", "local.yaml\ndata/\nlogs/\n");
        yard.write("local.yaml", "local\n");
        yard.write("data/x/train.bin", "small\n");
        yard.write("logs/old.txt");
        QVERIFY(QFile::resize(yard.write("imagenet/train.tar"), 50 * GiB));
        yard.write("src/train.sh", "cat ../local.yaml ../data/x/*; stat -c %s ../imagenet/*; echo a > ../logs/new.txt");
        const Outcome submitted =
            yard.execute("bash", {"-c", "git init -q; cd src; " + programPath("trainctl") + " run -- bash train.sh"});
        const Job job = yard.waitFor(submitted.output.trimmed(), JobStatus::Completed);
        VERIFY_CONTAINS(submitted.errors, "Its folder is " + job.workFolder);
        QCOMPARE(yard.log(job.id), "local\nsmall\n53687091200\n");
        VERIFY_CONTAINS(yard.say({"events", job.id}), "shared with the project: “imagenet”.");
        QCOMPARE(shell(yard, "cd " + job.workFolder + "; find . ! -type d; ls " + yard.path("logs")),
                 "./logs/new.txt\nold.txt");
        QVERIFY(megabytesIn(yard, yard.locator().data.path) < 20);
    }

    void dataBesideTheProjectIsFoundAndWhatIsWrittenThereIsAResult()
    {
        Yard yard;
        yard.write("data/x.csv", "rows\n");
        yard.write("results/earlier", "by hand");
        yard.write("repo/train.sh", "cat ../data/x.csv; mkdir -p ../results; echo 1 >> ../results/model; "
                                    "[ $TRAINYARD_ATTEMPT = 2 ]");
        const Job job = ended(yard, "cd repo; git init -q; run --max-restarts 1 -- sh train.sh");
        QCOMPARE(yard.log(job.id), "rows\n");
        QCOMPARE(listed(yard, job, FileScope::Results), QStringList("code/_above/results/model"));
        QCOMPARE(must(yard.file(job.id, "code/_above/results/model")), "1\n1\n");
        inShell(yard, "trainctl delete --purge " + job.id);
        WAIT_UNTIL(!QFile::exists(job.outputFolder));
        QCOMPARE(shell(yard, "ls data results | xargs"), "data: x.csv results: earlier");
    }

    void filesKeepTheirModesAndTimes()
    {
        Yard yard;
        const QString show = "stat -c '%n %a %y' a b c";
        const QString before =
            shell(yard, "echo x | tee a b > c; chmod 640 a; chmod 775 b; touch -d 2020-02-02 c; " + show);
        QCOMPARE(QString(yard.log(yard.run(show, "code: " + yard.path()).id)).trimmed(), before);
    }

    void aHomeIsNotCopiedButItsScriptRuns()
    {
        Yard yard;
        for (const char* file :
             {"helper.py", "list.txt", "conf.yaml", "thesis.txt", "other/a.py", ".ssh/id_rsa", ".bashrc"})
            writeFile(yard.home() + '/' + file, {});
        writeFile(yard.home() + "/train.py", "import helper, os; print(*sorted(os.listdir()))");
        QCOMPARE(yard.log(ended(yard, "cd; git init -q; run -- python -B train.py list.txt .bashrc").id),
                 "conf.yaml helper.py list.txt train.py\n");
        QCOMPARE(yard.log(ended(yard, "cd; run -- ls -A").id), "");
    }

    void gitAnswersAsItDidAtSubmission_data()
    {
        QTest::addColumn<QString>("setUp");
        QTest::newRow("clean") << "true";
        QTest::newRow("edited") << "echo 3 >> a; echo 3 >> big; rm gone; echo new > untracked";
        QTest::newRow("same size and second") << "echo 9 > gone";
        QTest::newRow("staged") << "echo 3 >> big; git mv gone moved; git add big; echo 4 >> big";
        QTest::newRow("touched") << "touch -d tomorrow big";
        QTest::newRow("detached") << "git checkout -q HEAD~";
        QTest::newRow("worktree") << "git worktree add -q ../tree; cd ../tree; echo 3 >> big";
        QTest::newRow("shallow") << "git clone -q --depth 1 file://$PWD ../tree; cd ../tree";
        QTest::newRow("tracked data") << "mkdir data; truncate -s 17M data/a; git add data; git commit -qm data";
        QTest::newRow("submodule")
            << "git clone -q . ../sub; git -c protocol.file.allow=always submodule -q add ../sub; "
               "git commit -qm sub; echo 3 >> sub/a";
    }

    void gitAnswersAsItDidAtSubmission()
    {
        QFETCH(QString, setUp);
        Yard yard;
        const QString ask = "git rev-parse HEAD; git branch --show-current; git describe --always --dirty; git diff; "
                            "git diff HEAD; git status --porcelain; git log --format=%s; git remote";
        inShell(yard, "git init -q; echo 1 > a; echo 1 > gone; seq 99999 > big; ln -s a link; git add .; "
                      "git commit -qm first; git tag -am v1 v1; echo 2 >> a; git commit -qam second");
        const QString inTree = "[ ! -d ../tree ] || cd ../tree; ";
        const QString answers = logAfterEdit(yard, setUp + "; run -- sh -c '" + ask + "'; (" + ask + ") > ~/expected",
                                             inTree + "echo later >> a; git commit -qam later; git checkout -qb other");
        QCOMPARE(answers, QString(readFile(yard.home() + "/expected")).trimmed());
    }

    void aRemotesPasswordStaysBehind()
    {
        Yard yard;
        const Job job = ended(yard, "git init -q; git remote add origin https://ada:hunter2@example.org/a.git; "
                                    "run -- git remote get-url origin");
        QCOMPARE(yard.log(job.id), "https://example.org/a.git\n");
    }

    void endedJobsTakeAboutOneCopyAndTheLastOneTakesItAlong()
    {
        Yard yard;
        shell(yard, "head -c 30M /dev/urandom > model.pt; mkdir lib; head -c 2M /dev/urandom | split -b 4k - lib/");
        ended(yard, "run -- test -s model.pt");
        ended(yard, "touch model.pt; echo 1 > new.py; run -- test -s model.pt");
        for (const QString& id :
             inShell(yard, "echo '{name: s, command: \"true\", sweep: {a: [1, 2, 3, 4, 5, 6, 7, 8]}, "
                           "compute: {cpus: 0.01}}' | trainctl submit -")
                 .split('\n'))
            yard.waitFor(id, JobStatus::Completed);
        const DataFolder data = yard.locator().data;
        QVERIFY(megabytesIn(yard, data.jobs()) + megabytesIn(yard, data.snapshots()) < 40);
        QVERIFY(must(yard.api().disk().wait()).snapshotBytes < 40 * MiB);
        must(yard.api().backUp({yard.home() + "/backup"}, true).wait());
        QVERIFY(megabytesIn(yard, yard.home() + "/backup/snapshots") < 40);

        inShell(yard, "trainctl delete --purge test-1 test-2 s");
        WAIT_UNTIL(shell(yard, "find '" + data.snapshots() + "' -type f 2>&1 || true").isEmpty());
    }

    void anEditThatKeepsSizeAndTimeIsStillSeen()
    {
        Yard yard;
        shell(yard, "echo one > a; touch -d 2020-01-01 a; sleep 2"); // Only a settled file is remembered.
        QCOMPARE(yard.log(ended(yard, "run -- cat a").id), "one\n");
        QCOMPARE(yard.log(ended(yard, "echo two > a; touch -d 2020-01-01 a; run -- cat a").id), "two\n");
    }

    void whatTheJobWroteStaysAndALaterAttemptGetsTheRestBack()
    {
        Yard yard;
        for (const char* file : {"same", "rewritten", "disguised", "deleted", "lib/start.pt"})
            yard.write(file, "old");
        yard.write("run.sh",
                   "[ $TRAINYARD_ATTEMPT = 1 ] || { grep -R old . --exclude run.sh | sort; exit; }\n"
                   "printf old > rewritten; printf new > disguised; touch -r "
                       + yard.path("disguised").toUtf8()
                       + " disguised\nrm deleted; ln -s lib/start.pt best.pt; mkdir a; echo 1 > a/made; false");
        const Job job = yard.waitFor(inShell(yard, "run -- bash run.sh"), JobStatus::Failed);
        QCOMPARE(shell(yard, "cd " + job.workFolder + "; find . ! -type d | sort | xargs"),
                 "./a/made ./best.pt ./disguised ./lib/start.pt ./rewritten");
        QCOMPARE(must(yard.file(job.id, "code/same")), "old");
        QCOMPARE(must(yard.file(job.id, "code/disguised")), "new");
        QVERIFY(listed(yard, job, FileScope::All).contains("code/run.sh"));
        VERIFY_CONTAINS(refusalOf(yard.file(job.id, "code/" + QString(run::manifestName))), "has no");

        must(yard.api().activate(job.id).wait());
        QCOMPARE(yard.completedLog(job.id), "./best.pt:old\n./lib/start.pt:old\n./rewritten:old\n./same:old\n");
    }

    void theResultsAreListedApartWhileItRunsAndAfterwards()
    {
        Yard yard;
        yard.write("lib/model.py");
        yard.write("out/old.pt", "old");
        yard.write("out/ckpt.pt", "old");
        const Job job = yard.start("python -c 'import lib.model'; echo new > out/ckpt.pt; " + Yard::farGate(),
                                   "code: " + yard.path());
        yard.waitForOutput(job, "waiting");
        QCOMPARE(listed(yard, job, FileScope::Results), QStringList("code/out/ckpt.pt"));
        Yard::releaseFar(job);
        yard.waitFor(job.id, JobStatus::Completed);
        QCOMPARE(listed(yard, job, FileScope::Results), (QStringList{"code/out/ckpt.pt", "output/go"}));
        QCOMPARE(listed(yard, job, FileScope::All),
                 (QStringList{"code/lib/model.py", "code/out/ckpt.pt", "code/out/old.pt", "output/go"}));
        inShell(yard,
                "trainctl files " + job.id + " code -o ~/all; trainctl files " + job.id + " code --results -o ~/made");
        QCOMPARE(shell(yard, "cd; cat all/out/* made/*/*"), "new\noldnew");
    }

    void nothingIsTrimmedThroughALinkToTheProject()
    {
        Yard yard;
        yard.write("lib/a.py", "mine");
        ended(yard, "run -- sh -c \"rm -r lib; ln -s $PWD/lib lib\"");
        QCOMPARE(readFile(yard.path("lib/a.py")), "mine");
    }

    void theApiWithoutAFolderStartsInAnEmptyOneAndWorkdirRunsInPlace()
    {
        Yard yard;
        const QString script = yard.write("list.sh", "ls; touch made");
        const Job job = must(yard.api().create({.name = "a", .startupFile = script}, {}, "key").wait());
        QCOMPARE(yard.completedLog(job.id), "");
        QCOMPARE(yard.log(ended(yard, "run --workdir . -- bash list.sh").id), "list.sh\n");
        QVERIFY(QFile::exists(yard.path("made")));
    }

    void jobsMayBeALinkToAnotherDisk()
    {
        Yard yard;
        shell(yard, "mkdir ~/data ~/disk; ln -s ~/disk ~/data/jobs; echo code > a");
        const Job job = ended(yard, "run -- sh -c 'echo model > $TRAINYARD_OUTPUT_DIR/m; echo made > b'");
        QCOMPARE(listed(yard, job, FileScope::All), (QStringList{"code/a", "code/b", "output/m"}));
        QCOMPARE(must(yard.file(job.id, "output/m")), "model\n");
        must(yard.api().backUp({yard.home() + "/backup"}, true).wait());
        inShell(yard, "trainctl delete --purge " + job.id);
        WAIT_UNTIL(QDir(yard.home() + "/disk").isEmpty());
        QCOMPARE(readFile(yard.home() + "/backup/jobs/" + job.id + "/work/b"), "made\n");
    }

    void newJobsGoToTheChosenFolderAndEarlierOnesStay()
    {
        Yard yard;
        yard.write("a", "code");
        const Job before = ended(yard, "run -- cp a b");
        const QString waiting = inShell(yard, "trainctl queue pause >&2; run -- cp a b");
        const QString disk = yard.home() + "/big disk";
        writeFile(yard.home() + "/taken/jobs/theirs", {});
        VERIFY_CONTAINS(yard.say({"disk", "folder", "../taken"}), "is not empty");
        must(yard.trainctl({"disk", "folder", "../big disk"}));
        inShell(yard, "trainctl queue resume");
        const Job held = yard.waitFor(waiting, JobStatus::Completed);
        yard.killServer();
        const Job after = ended(yard, "run -- cp a b");
        QCOMPARE(yard.say({"disk", "folder"}), disk);
        QCOMPARE(after.workFolder, disk + "/jobs/" + after.id + "/work");
        QVERIFY(QFile::exists(disk + "/snapshots/" + after.spec.snapshot));

        must(yard.api().backUp({yard.home() + "/backup"}, true).wait());
        for (const Job& job : {before, held, after}) {
            QCOMPARE(yard.job(job.id).workFolder, job.workFolder);
            QCOMPARE(must(yard.file(job.id, "code/a")) + must(yard.file(job.id, "code/b")), "codecode");
            QCOMPARE(readFile(yard.home() + "/backup/jobs/" + job.id + "/work/b"), "code");
            inShell(yard, "trainctl delete --purge " + job.id);
            WAIT_UNTIL(!QFile::exists(job.workFolder));
        }
    }

    void aManifestMakesTheRoundTripAndADamagedOneIsRefused()
    {
        using Kind = run::SnapshotEntry::Kind;
        QRandomGenerator random(7);
        const auto anyName = [&random] {
            std::string name = "n";
            for (int i = random.bounded(8); i > 0; --i)
                name += " \n\t'1\xff\\"[random.bounded(7)];
            return name;
        };
        for (int round = 0; round < 200; ++round) {
            run::Manifest manifest;
            for (int i = random.bounded(1, 6); i > 0; --i)
                manifest.push_back({std::array{Kind::Folder, Kind::File, Kind::Link}.at(random.bounded(3)),
                                    ' ' + anyName() + '/' + anyName(), random.bounded(0777), random.bounded(50 * GiB),
                                    random.bounded(1000) - 500, i % 2 == 0 ? anyName() : ""});
            const std::string text = run::serializeManifest(manifest);
            QVERIFY(run::parseManifest(text) == manifest);
            QVERIFY(!run::parseManifest(text.substr(0, text.size() - 1)));
            manifest.back().path = round % 2 == 0 ? "a/../../b" : "/b";
            QVERIFY(!run::parseManifest(run::serializeManifest(manifest)));
        }
    }
};

TY_TEST(OwnFolderTest);

} // namespace ty::test

#include "OwnFolderTest.moc"
