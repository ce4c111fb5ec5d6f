#include "models/client/session/TerminalLink.h"
#include "models/wire/Wire.h"
#include "tests/support/Cloud.h"
#include "tests/support/EventRecords.h"
#include "tests/support/Service.h"
#include "tests/support/Team.h"

#include <QDir>
#include <QFileInfo>
#include <csignal>

namespace ty::test {

/// What runs as whom, and who can read what.
class AccountTest : public QObject {
    Q_OBJECT

    static Result<QByteArray> fileOf(Team& team, const QString& reader, const Job& job, const QString& path)
    {
        return team.call(reader, {"GET", "/jobs/" + job.id + "/files/content", {{"path", path}}});
    }

    static QString inTerminal(Api& api, const QString& job, const QStringList& command)
    {
        QString output;
        bool hasEnded = false;
        TerminalLink link(api, job, {}, command, {});
        connect(&link, &TerminalLink::output, &link, [&output](const QByteArray& bytes) { output += bytes; });
        connect(&link, &TerminalLink::ended, &link, [&](const Result<int>& outcome) {
            output += outcome ? QString() : outcome.error().message;
            hasEnded = true;
        });
        link.endInput();
        WAIT_UNTIL(hasEnded);
        return output.trimmed();
    }

private slots:
    void aModelArtsScriptSignsInForADayAndReadsABucketAsItsMember()
    {
        Team team;
        team.add("ada", "vision: researcher");
        team.add("bob", "vision: researcher");
        QCOMPARE(
            team.runAs("ada", "cd " + team.homeOf("ada") + "; mkdir -m 700 code; echo 'id -un' >code/run.sh").errors,
            "");
        must(team.call("ada", {"POST", "/data", {}, "{name: lab, path: " + team.homeOf("ada").toUtf8() + '}'}));
        const auto signIn = [&team](const QString& name, const QString& password) {
            return Cloud(team.url(), {})
                .send("POST /v3/auth/tokens", "{'auth': {'identity': {'password': {'user': {'name': '" + name
                                                  + "', 'password': '" + password + "'}}}}}");
        };
        QCOMPARE(signIn("ada", "wrong")["error_code"], "Trainyard.unauthorized");
        const CloudReply token = signIn("ada", team.passwordOf("ada"));
        QCOMPARE(std::chrono::round<std::chrono::hours>(parseTime(token["token.expires_at"]).value() - now()).count(),
                 24);

        const QString request =
            "{'metadata': {'name': 'a'}, 'algorithm': {'code_dir': '/lab/code/', 'boot_file': '/lab/code/run.sh'}, "
            "'spec': {'resource': {'flavor_id': 'small'}}}";
        Cloud cloud(team.url() + "/v2/" + token["token.project.id"],
                    {{"X-Auth-Token", token.headers["x-subject-token"]}});
        const QString job = "/training-jobs/" + cloud.expect(201, "POST /training-jobs", request)["metadata.id"];
        cloud.poll(job, "status.phase", "Completed");
        cloud.headers["X-Auth-Token"] = signIn("bob", team.passwordOf("bob")).headers["x-subject-token"];
        VERIFY_CONTAINS(cloud.expect(400, "POST /training-jobs", request)["error_msg"], "algorithm.code_dir: ");

        const QString link = cloud.expect(200, "GET " + job + "/tasks/worker-0/logs/url")["obs_url"];
        QCOMPARE(Cloud({}, {}).expect(200, "GET " + link).body, "ada\n");
        team.change("bob", "roles: {speech: researcher}");
        Cloud({}, {}).expect(404, "GET " + link);
    }

    void aJobAndItsTerminalAreTheMembersAndReadNothingOfOthers()
    {
        Team team;
        Api& ada = team.add("ada", "vision: researcher");
        Api& bob = team.add("bob", "vision: researcher");
        must(team.call("ada", {"POST", "/credentials", {}, "{name: hub, project: vision, secret: adas-own-secret}"}));
        const Job job =
            team.submit("ada", "id -un; echo $HOME; cd $TRAINYARD_OUTPUT_DIR; umask 77; echo w >model; sleep 600",
                        "env: {TOKEN: {credential: hub}}");
        team.yard().waitForLog(job.id, team.homeOf("ada").toUtf8());
        QVERIFY(team.yard().log(job.id).startsWith("ada\n"));
        QCOMPARE(inTerminal(ada, job.id, {"id", "-un"}), "ada");
        VERIFY_CONTAINS(inTerminal(bob, job.id, {"id", "-un"}), "Only ada can do this");
        QCOMPARE(must(fileOf(team, "bob", job, "output/model")), "w\n");

        const QString tries =
            QString("cd %1; for f in trainyard.db* secret.key server.json server.log %2/model /proc/%3/environ; do "
                    "cat $f >/dev/null 2>&1 && echo read $f; done; for d in . jobs jobs/%4 members snapshots scratch; "
                    "do ls $d >/dev/null 2>&1 && echo listed $d; done; %5/bin/trainyard-helper ada --version "
                    "2>/dev/null || true; id -un")
                .arg(team.data(), job.outputFolder, QString::number(*team.yard().job(job.id).current().tasks[0].pid),
                     job.id, team.root());
        QCOMPARE(team.run("bob", tries), "bob");
        VERIFY_CONTAINS(refusalOf(team.trySubmit("bob", "true", "env: {TOKEN: {credential: hub}}")), "hub");
        must(team.call("bob", {"POST", "/credentials", {}, "{name: hub, project: vision, secret: bobs-own}"}));
        QCOMPARE(team.run("bob", "echo ${#TOKEN}", "env: {TOKEN: {credential: hub}}"), "8");
        QCOMPARE(team.run("ada", "echo ${#TOKEN}", "env: {TOKEN: {credential: hub}}"), "15");
        must(bob.removeItem({LibraryKind::Credential, "hub", "vision"}).wait());
        must(team.call("ada", {"PUT", "/credentials/hub", {{"project", "vision"}}, "shared: true"}));
        QCOMPARE(team.run("bob", "echo ${#TOKEN}", "env: {TOKEN: {credential: hub}}"), "15");
    }

    void theServerReadsNothingThatTheMemberCouldNot()
    {
        Team team;
        Api& ada = team.add("ada", "vision: researcher");
        team.add("bob", "vision: researcher");
        const QString secret = team.data() + "/server.json";
        for (const QString& key :
             {"workdir: " + team.data() + "/scratch", "code: " + team.data(), "workdir: " + team.homeOf("bob"),
              "data: [{name: d, path: " + team.homeOf("bob") + "/a}]"})
            VERIFY_CONTAINS(refusalOf(team.trySubmit("ada", "true", key)),
                            key.startsWith("code") ? "not been uploaded" : "no permission");
        VERIFY_CONTAINS(refusalOf(ada.paths({team.data()}).wait()), "no permission");
        VERIFY_CONTAINS(refusalOf(ada.uploadPiece({team.data() + "/viewers.yaml", {}, 1}, 0, "a").wait()),
                        "Permission denied");

        const Job inData = team.yard().waitForEnd(team.submit("ada", "true", "workdir: " + team.data()).id);
        QVERIFY(!fileOf(team, "ada", inData, "code/server.json"));

        // A folder of the server's that has a file called `log`, behind a link in place of the run folder.
        const Job job =
            team.yard().waitForEnd(team.submit("ada", "echo mine; ln -s " + secret + " $TRAINYARD_OUTPUT_DIR/a").id);
        QCOMPARE(team.runAs("trainyard", "cp " + secret + ' ' + team.data() + "/scratch/log").exitCode, 0);
        QCOMPARE(
            team.runAs("ada",
                       QString(
                           "cd %1/..; chmod -R a+rwX .; mv attempts/1/worker-0 x; ln -s %2/scratch attempts/1/worker-0")
                           .arg(job.outputFolder, team.data()))
                .errors,
            "");
        QCOMPARE(team.yard().log(job.id), "");
        QVERIFY(!fileOf(team, "ada", job, "output/a"));

        const Job inHome = team.yard().waitForEnd(
            team.submit("ada", "echo key >private; ln -s $PWD/private $TRAINYARD_OUTPUT_DIR/a", "workdir: ~/").id);
        QCOMPARE(must(fileOf(team, "ada", inHome, "code/private")), "key\n");
        QVERIFY(!fileOf(team, "bob", inHome, "code/private") && !fileOf(team, "bob", inHome, "output/a"));
    }

    void onlyAccountsThatRootHasNamedCanBeMapped()
    {
        Team team;
        team.add("ada", "vision: researcher");
        for (const auto& [account, refusal] : {std::pair("root", "system account"),
                                               {"daemon", "system account"},
                                               {"trainyard", "server's own"},
                                               {"outsider", "usermod -aG trainyard-members outsider"},
                                               {"zed", "no Unix account"},
                                               {"ada", "of ada already"}})
            VERIFY_CONTAINS(refusalOf(team.yard().api().addMember({"new", account}).wait()), refusal);
        VERIFY_CONTAINS(refusalOf(team.yard().trySubmit("{name: a, command: 'true', compute: {cpus: 1}}")),
                        "no Unix account");

        team.add("bob", "vision: researcher");
        team.run("bob", "true");
        team.change("bob", "account: cyd");
        VERIFY_CONTAINS(refusalOf(team.yard().api().addMember({"new", "bob"}).wait()), "jobs of bob");
        QDir().rmdir(team.homeOf("dee"));
        VERIFY_CONTAINS(refusalOf(team.yard().api().addMember({"new", "dee"}).wait()), "no home folder");

        must(team.yard().api().setQueuePaused({}, true).wait());
        const Job job = team.submit("ada", "true");
        QFile::setPermissions(team.root() + "/bin/trainyard-helper", QFile::Permissions(0x7755));
        team.yard().killServer();
        VERIFY_CONTAINS(team.yard().trainctl({"list"}).errors, "belongs to a team server");
        team.start();
        must(team.yard().api().setQueuePaused({}, false).wait());
        VERIFY_CONTAINS(team.yard().waitFor(job.id, JobStatus::Failed).current().reason.text, "4750");
    }

    void theLifeCycleWorksAcrossAccountsAndARestart()
    {
        Team team;
        Api& ada = team.add("ada", "vision: researcher");
        Yard& yard = team.yard();
        const Job job = team.submit("ada",
                                    "echo 1 >$TRAINYARD_CHECKPOINT_DIR/1.pt; setsid sleep 600 & echo $! >>~/pids; echo "
                                    "loss: 0.5; echo up; wait",
                                    "deployment: {type: master-worker, workers: 1}");
        WAIT_UNTIL(yard.log(job.id).count("up") == 2);
        yard.waitFor(job.id, JobStatus::Running);
        QCOMPARE(must(ada.pause(job.id).wait()).status(), JobStatus::Paused);
        yard.killServer();
        team.start();
        QCOMPARE(must(ada.activate(job.id).wait()).status(), JobStatus::Running);
        QCOMPARE(must(ada.checkpoints(job.id).wait()).items.size(), 1);
        WAIT_UNTIL(!must(ada.metrics(job.id, {}, {}, 0).wait()).series.value(0).points.isEmpty());

        const QList<sys::ProcessId> children = processesIn(team.homeOf("ada") + "/pids");
        QCOMPARE(countAlive(children), 2);
        ::kill(yard.claimOf(job.id).runner.pid, SIGKILL);
        yard.waitFor(job.id, JobStatus::Failed);
        QCOMPARE(countAlive(children), 0);
        QVERIFY(must(ada.footprint(job.id).wait()).checkpointBytes > 0);
        must(ada.purge(job.id).wait());
        WAIT_UNTIL(!QFileInfo::exists(team.data() + "/jobs/" + job.id));
    }

    void aLongLogIsPagedThroughItsIndex()
    {
        Team team;
        Api& ada = team.add("ada", "vision: researcher");
        const Job job = team.yard().waitForEnd(team.submit("ada", "seq 100000").id);
        QCOMPARE(must(ada.logLines({job.id}, -1, 1).wait()).totalLines, 100'000);
        // With the line feeds of its first block gone, only the index still knows of them.
        QFile log(QString::fromStdString(team.yard().runFolder(job.id).log()));
        QVERIFY(log.open(QIODevice::ReadWrite) && log.write(QByteArray(1000, 'x')) > 0 && log.flush());
        QCOMPARE(must(ada.logLines({job.id}, -1, 1).wait()).totalLines, 100'000);
    }

    void aMemberWhoKillsOrStopsTheirDeputiesLosesNoJob()
    {
        Team team;
        Api& ada = team.add("ada", "vision: researcher");
        const Job job = team.submit("ada", "echo up; until [ -e ~/go ]; do sleep 0.02; done");
        team.yard().waitForLog(job.id, "up");
        for (const int signal : {SIGKILL, SIGSTOP}) {
            QList<pid_t> deputies;
            for (const pid_t pid : sys::descendantsOf(static_cast<pid_t>(must(ada.serverInfo().wait()).pid))) {
                if (readFile(QString("/proc/%1/cmdline").arg(pid)).contains("deputy") && ::kill(pid, signal) == 0)
                    deputies << pid;
            }
            const auto thaw = qScopeGuard([&] {
                for (const pid_t pid : signal == SIGSTOP ? deputies : QList<pid_t>())
                    ::kill(pid, SIGCONT);
            });
            QVERIFY(!deputies.isEmpty());
            QCOMPARE(team.run("ada", "echo fine"), "fine");
        }
        writeFile(team.homeOf("ada") + "/go", {});
        team.yard().waitFor(job.id, JobStatus::Completed);
    }

    void aRetryDoesNotOutliveItsOwnersRole()
    {
        Team team;
        team.add("ada", "vision: researcher");
        const Job job = team.submit("ada", "echo up; until [ -e ~/go ]; do sleep 0.02; done; false", "backoffLimit: 3");
        team.yard().waitForLog(job.id, "up");
        team.change("ada", "disabled: true");
        writeFile(team.homeOf("ada") + "/go", {});
        const Job ended = team.yard().waitFor(job.id, JobStatus::Stopped);
        QVERIFY(ended.current().number == 2 && !ended.current().startedAt);
    }

    void anotherMembersEnvironmentIsUsedOnlyByName()
    {
        Team team;
        team.add("ada", "vision: researcher");
        team.add("bob", "vision: researcher");
        const QString venv = team.root() + "/env";
        writeFile(venv + "/pyvenv.cfg", {});
        writeFile(venv + "/lib/python3.11/site-packages/mxnet-1.9.dist-info/RECORD", {});
        must(team.call(
            "ada",
            {"POST", "/environments", {}, "{name: adas, project: vision, kind: venv, path: " + venv.toUtf8() + '}'}));
        team.yard().add("templates", "{name: needy, packages: [mxnet]}");
        QCOMPARE(team.submit("ada", "true", "template: needy").spec.environment->name, "adas");
        QCOMPARE(team.submit("bob", "true", "template: needy").spec.environment->name, "ready-mxnet");
    }

    void aJobStartsFromAColleaguesCheckpoint()
    {
        Team team;
        team.add("ada", "vision: researcher");
        team.add("bob", "vision: researcher");
        team.add("dee", "speech: researcher");
        team.run("ada", "umask 077; echo weights >{output}/step_5.pt", "name: pretrain");
        const QString from = "checkpoints: {from: 'job:pretrain'}";
        QCOMPARE(team.run("bob", "cat $TRAINYARD_CHECKPOINT_FROM; stat -c %U $TRAINYARD_CHECKPOINT_FROM", from),
                 "weights\nbob");
        VERIFY_CONTAINS(refusalOf(team.trySubmit("dee", "true", from)), "no job");
    }

    void downloadsAndClonesAreTheMembersOwn()
    {
        Team team;
        team.add("ada", "vision: researcher");
        team.add("bob", "vision: researcher");
        const FileServer files(team.yard());
        writeFile(files.path("a.txt"), "data");
        for (const char* name : {"ada", "bob"})
            QCOMPARE(
                team.run(name, "stat -Lc %U $TRAINYARD_DATA_A", "data: [{name: a, url: '" + files.url("a.txt") + "'}]"),
                name);
        const DiskUse disk = must(team.yard().api().disk().wait());
        QCOMPARE(disk.cache.size(), 2);
        QVERIFY(disk.cacheBytes() >= 8 && disk.jobBytes() > 0);
        QCOMPARE(must(team.yard().api().cleanUp({.cache = {disk.cache[0].id}}).wait()).refusals, QStringList());
        QCOMPARE(must(team.yard().api().disk().wait()).cache.size(), 1);

        QCOMPARE(team.runAs("ada", "cd; git init -q code; cd code; mkdir a; echo echo cloned >a/run; chmod +x a/run; "
                                   "ln -s a/run go; git add .; "
                                   "git -c user.name=a -c user.email=a commit -qm a")
                     .errors,
                 "");
        const QString code = "code: file://" + team.homeOf("ada") + "/code";
        QCOMPARE(team.run("ada", "./go", code), "cloned");
        VERIFY_CONTAINS(refusalOf(team.trySubmit("bob", "./go", code)), "could not be cloned");
    }

    void aViewerRunsAsWhoeverOpensItAndEndsWithTheirRole()
    {
        Team team;
        team.add("ada", "vision: researcher");
        Api& bob = team.add("bob", "vision: researcher");
        writeFile(team.data() + "/viewers.yaml", "- name: files\n  command: 'mkdir -p logs; cd logs; id -un >who; exec "
                                                 "python3 -m http.server -b 127.0.0.1 $VIEWER_PORT'");
        const QByteArray records = versionRecord() + scalarRecord("loss", 1, 0.5);
        const QString source = writeFile(team.root() + "/records", records);
        const Job job = team.yard().waitForEnd(
            team.submit("ada", "install -m 600 " + source + " $TRAINYARD_OUTPUT_DIR/a.tfevents").id);
        QCOMPARE(must(bob.curves(job.id).wait()).curves.size(), 1);

        const Viewer viewer = must(bob.openViewer({"files", {job.id}}).wait());
        QCOMPARE(viewer.message, "Running.");
        QVERIFY(viewer.url.startsWith("https://127.0.0.1:"));
        const auto fetch = [&](const QString& name) {
            return team.yard().execute("curl", {"-sk", "--noproxy", "*", viewer.url + name}).output;
        };
        QCOMPARE(fetch("who"), "bob\n");
        WAIT_UNTIL(fetch("a.tfevents") == records);
        VERIFY_CONTAINS(refusalOf(bob.openViewer({"files", {job.id}, "output"}).wait()), "Only ada");

        team.change("bob", "roles: {speech: researcher}");
        WAIT_UNTIL(fetch("who").isEmpty());
    }

    void aContainerIsRootless()
    {
        Team team;
        team.add("ada", "vision: researcher");
        writeFile(team.homeOf("ada") + "/.config/containers/storage.conf",
                  QString("[storage]\ndriver = \"vfs\"\nrunroot = \"%1/run\"\n").arg(team.homeOf("ada")).toUtf8());
        QCOMPARE(team.yard().execute("chown", {"-R", "ada:", team.homeOf("ada")}).exitCode, 0);
        const auto tidy =
            qScopeGuard([&team] { team.runAs("ada", "podman system migrate"); }); // Ends its pause process.
        const Outcome made = team.runAs(
            "ada",
            "cd; mkdir -p image/bin; cp /bin/busybox image/bin; for p in sh cat ls; do ln -s busybox image/bin/$p; "
            "done; tar -C image -c . | podman import -q - localhost/box");
        QVERIFY2(made.exitCode == 0, qUtf8Printable(made.errors));

        const Job job = team.submit("ada", "cat /proc/self/uid_map >$TRAINYARD_OUTPUT_DIR/map",
                                    "environment: {image: localhost/box, pullPolicy: Never}");
        team.yard().waitFor(job.id, JobStatus::Completed);
        QVERIFY(must(fileOf(team, "ada", job, "output/map")).simplified().startsWith("0 61001 1"));
        QCOMPARE(QFileInfo(job.outputFolder + "/map").ownerId(), 61001U);
    }
};

TY_TEST(AccountTest);

} // namespace ty::test

#include "AccountTest.moc"
