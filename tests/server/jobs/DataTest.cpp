#include "tests/support/Service.h"

namespace ty::test {

class DataTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_archives;

    QString victim() const { return m_archives.filePath("victim"); }
    void serve(const FileServer& web, const QString& archive) const
    {
        QFile::copy(m_archives.filePath(archive), web.path(archive));
    }
    static QStringList cached(const Yard& yard)
    {
        return QDir(yard.locator().data.cache()).entryList(QDir::AllEntries | QDir::NoDotAndDotDot);
    }

    static Job read(Yard& yard, const QString& keys, const QString& command = "cat $TRAINYARD_DATA_SET/*")
    {
        return yard.run(command, "data: {name: set, " + keys + '}');
    }

private slots:
    void initTestCase()
    {
        QCOMPARE(QProcess::execute("/usr/bin/python3",
                                   {sourcePath("tests/support/scripts/make_archives.py"), m_archives.path(), victim()}),
                 0);
        writeFile(victim(), "safe");
    }

    void anArchiveThatOnlyItsServerNamesIsUnpacked()
    {
        Yard yard;
        const FileServer web(yard);
        yard.write("inside.txt", "unpacked");
        QCOMPARE(yard.execute("/usr/bin/python3", {"-m", "zipfile", "-c", web.path("3.zip"), "inside.txt"}).exitCode,
                 0);
        QCOMPARE(yard.log(read(yard, "url: " + web.url("named/3")).id), "unpacked");
        QCOMPARE(yard.log(read(yard, "unpack: no, url: " + web.url("named/3"), "ls $TRAINYARD_DATA_SET").id),
                 "a.zip\n");
    }

    void aDownloadIsCachedUntilItChanges()
    {
        Yard yard;
        FileServer web(yard);
        writeFile(web.path("día 1.csv"), "one");
        const QString source = "url: " + quoted(web.url("día 1.csv"));
        for (const char* expected : {"one", "one", "two"}) {
            writeFile(web.path("día 1.csv"), expected);
            QCOMPARE(yard.log(read(yard, source, "cat \"$TRAINYARD_DATA_SET/día 1.csv\"").id), expected);
        }
        QCOMPARE(web.answers(), (QStringList{"200 /día 1.csv", "304 /día 1.csv", "200 /día 1.csv"}));
        QCOMPARE(QDir(yard.locator().data.cache() + '/' + cached(yard).first())
                     .entryList(QDir::Dirs | QDir::NoDotAndDotDot)
                     .size(),
                 1);

        web.stop();
        const Job offline = read(yard, source);
        QCOMPARE(offline.status(), JobStatus::Failed);
        VERIFY_CONTAINS(offline.current().reason.text, "The cached copy may be outdated");
    }

    void aDownloadFollowsAFileThatIsRolledBackToAnOlderDate()
    {
        Yard yard;
        const quint16 port = Service::freePort();
        const Service web(
            "python3",
            {"-m", "http.server", "--bind", "127.0.0.1", "--directory", yard.path("."), QString::number(port)}, port);
        const QString source = "url: 'http://" + web.address() + "/a.txt'";
        for (const auto& [content, year] : {std::pair("new", "2021"), {"old", "2020"}}) {
            shell(yard, QString("printf %1 >a.txt; touch -d %2-01-01 a.txt").arg(content, year));
            QCOMPARE(yard.log(read(yard, source, "cat $TRAINYARD_DATA_SET/a.txt").id), content);
        }
    }

    void aRunningJobKeepsTheVersionThatItStartedWith()
    {
        Yard yard;
        const FileServer web(yard);
        writeFile(web.path("a"), "old");
        const Job first = yard.start(Yard::gate() + "; cat $TRAINYARD_DATA_A/a", "data: " + web.url("a"));
        yard.waitFor(first.id, JobStatus::Running);
        writeFile(web.path("a"), "new");
        QCOMPARE(yard.log(read(yard, "url: " + web.url("a")).id), "new");
        yard.release();
        QCOMPARE(yard.log(yard.waitForEnd(first.id).id), "old");
    }

    void aChecksumIsVerifiedAndThenSavesAllAsking()
    {
        Yard yard;
        const FileServer web(yard);
        writeFile(web.path("a"), "hello");
        const Job wrong = read(yard, "url: " + web.url("a") + ", checksum: " + QString(32, '0'));
        VERIFY_CONTAINS(wrong.current().reason.text,
                        "its checksum is md5:5d41402abc4b2a76b9719d911017c592, and md5:000");
        QCOMPARE(cached(yard), QStringList());

        const QString sum = QCryptographicHash::hash("hello", QCryptographicHash::Sha256).toHex().toUpper();
        for (int run = 0; run < 2; ++run)
            QCOMPARE(yard.log(read(yard, "url: " + web.url("a") + ", checksum: 'SHA256:" + sum + "'").id), "hello");
        QCOMPARE(web.answers().size(), 2);
    }

    void archivesAreUnpackedWhereTheScriptExpectsThem()
    {
        Yard yard;
        const FileServer web(yard);
        for (const char* archive : {"good.tar", "good.tar.gz", "good.tar.bz2", "good.tar.xz", "good.zip"}) {
            serve(web, archive);
            QCOMPARE(
                QString(yard.log(read(yard, "mountAt: data, url: " + web.url(archive), "ls data/; cat data/été/*").id)),
                "été\nsummer\n");
            QVERIFY(QDir(yard.path()).isEmpty(QDir::AllEntries | QDir::System | QDir::NoDotAndDotDot));
        }
        QCOMPARE(yard.log(read(yard, "unpack: no, url: " + web.url("good.zip"), "ls $TRAINYARD_DATA_SET/").id),
                 "good.zip\n");
    }

    void aFailedDownloadSaysWhyAndLeavesNothing_data()
    {
        QTest::addColumn<QString>("reason");
        QTest::newRow("gone.zip") << "the server answered 404 Not Found.";
        QTest::newRow("private/good.zip") << "the server answered 401 Unauthorized, so check the credential.";
        QTest::newRow("cut/good.zip") << "bytes";
        QTest::newRow("page.zip") << "the archive could not be unpacked";
        QTest::newRow("bomb.zip") << "the archive unpacks to more than 256 MiB";
        QTest::newRow("through-link.tar") << "the archive could not be unpacked";
        for (const char* archive : {"climbs.tar", "climbs.zip", "absolute.tar", "hard-link.tar", "device.tar"})
            QTest::newRow(archive) << "leads outside its folder";
    }

    void aFailedDownloadSaysWhyAndLeavesNothing()
    {
        QFETCH(QString, reason);
        const QString path = QTest::currentDataTag();
        Yard yard;
        const FileServer web(yard);
        serve(web, path.section('/', -1));
        const Job job = read(yard, "url: " + web.url(path));
        QCOMPARE(job.status(), JobStatus::Failed);
        QCOMPARE(keyOf(job.current().reason.code), "data_failed");
        VERIFY_CONTAINS(job.current().reason.text, reason);
        QCOMPARE(cached(yard), QStringList());
        QCOMPARE(readFile(victim()), "safe");
    }

    void aDownloadShowsItsProgressIsSharedAndCanBeStopped()
    {
        Yard yard;
        const FileServer web(yard);
        writeFile(web.path("big"), QByteArray(4 * MiB, 'x'));
        const auto start = [&] {
            return yard.start("wc -c < $TRAINYARD_DATA_BIG/big", "data: " + web.url("slow/big")).id;
        };
        const auto waitForReason = [&](const QString& id, const QString& text) {
            WAIT_UNTIL(yard.job(id).current().reason.text == text);
        };

        const QString stopped = start();
        waitForReason(stopped, "Downloading “big”: 2 MiB of 4 MiB.");
        QCOMPARE(yard.job(stopped).status(), JobStatus::Preparing);
        QVERIFY(std::abs(yard.job(stopped).current().reason.progress.value_or(0) - 0.5) < 0.02);
        must(yard.api().stop(stopped).wait());
        yard.waitFor(stopped, JobStatus::Stopped);
        QCOMPARE(cached(yard), QStringList());

        const QString first = start();
        waitForReason(first, "Downloading “big”: 2 MiB of 4 MiB.");
        const QString second = start();
        waitForReason(second, "Waiting for another job's download of “big”.");
        yard.killServer();
        writeFile(web.path("go"), {});
        for (const QString& id : {first, second})
            QCOMPARE(yard.log(yard.waitForEnd(id).id), "4194304\n");
        QCOMPARE(web.answers().last(), "304 /slow/big");
    }

    void credentialsOpenADownloadAndARepository()
    {
        Yard yard;
        const FileServer web(yard);
        writeFile(web.path("a"), "inside");
        withGit(yard, "git init -q r; cd r; echo cloned > f; git add f; git commit -qm a; git clone -q --bare . "
                          + web.path("r.git") + "; git -C " + web.path("r.git") + " update-server-info");
        yard.add("credentials", "{name: token, secret: open-sesame}");
        yard.add("credentials", "{name: login, username: me, secret: open-sesame}");
        yard.add("credentials", "{name: wrong, secret: let-me-in}");
        const auto test = [&](const QString& keys) {
            yard.trainctl({"data", "delete", "set"});
            yard.add("data", "{name: set, " + keys + '}');
            const Outcome outcome = yard.trainctl({"data", "test", "set"});
            return QString::number(outcome.exitCode) + ' ' + outcome.output + outcome.errors;
        };
        for (const QString credential : {"token", "login"}) {
            QCOMPARE(yard.log(read(yard, "credential: " + credential + ", url: " + web.url("private/a")).id), "inside");
            QCOMPARE(yard.log(read(yard, "credential: " + credential + ", url: " + web.url("private/r.git")).id),
                     "cloned\n");
        }
        QCOMPARE(read(yard, "url: " + web.url("private/a")).status(), JobStatus::Failed);
        QCOMPARE(test("credential: token, url: " + web.url("private/a")), "0 The file has 6 B.\n");
        VERIFY_CONTAINS(test("credential: wrong, url: " + web.url("private/a")), "1 The server answered 401");
        VERIFY_CONTAINS(test("credential: login, url: " + web.url("private/r.git")), "0 The repository is at");
        VERIFY_CONTAINS(test("credential: wrong, url: " + web.url("private/r.git")),
                        "1 The repository does not exist, or needs a credential");
        QCOMPARE(test("path: " + yard.path()), "0 The folder can be read and written.\n");
    }

    void aRepositoryIsReadAtItsBranchTagOrCommit()
    {
        Yard yard;
        const QString first =
            withGit(yard, "git init -qb main r; cd r; echo 'echo 1' > f.sh; git add .; git commit -qm 1; "
                          "git tag -am v v1; git rev-parse HEAD");
        const QString source = "kind: git, url: " + yard.path("r");
        QCOMPARE(yard.log(read(yard, source).id), "echo 1\n");
        withGit(yard, "cd r; echo 'echo 2' > f.sh; git commit -qam 2");
        for (const auto& [ref, content] : {std::pair<QString, QByteArray>("''", "echo 2\n"),
                                           {"main", "echo 2\n"},
                                           {"v1", "echo 1\n"},
                                           {first, "echo 1\n"},
                                           {first.left(9), "echo 1\n"}})
            QCOMPARE(yard.log(read(yard, source + ", ref: " + ref).id), content);
        VERIFY_CONTAINS(read(yard, source + ", ref: nope").current().reason.text, "no branch or tag “nope”");

        const Job job = yard.waitForEnd(
            yard.submit("name: cloned\nstartupFile: f.sh\ncode: 'file://" + yard.path("r") + "#v1'").id);
        QCOMPARE(yard.log(job.id), "1\n");
        QCOMPARE(job.spec.commit, first);
        VERIFY_CONTAINS(refusalOf(yard.trySubmit("name: b\ncommand: x\ncode: file:///no/such")),
                        "code: The code could not be cloned");
    }

    void whatIsInTheWayOfASourceIsNeverLost()
    {
        Yard yard;
        yard.write("data/mine", "mine");
        writeFile(yard.home() + "/set/theirs", "theirs");
        const QString source = "data: {path: " + yard.home() + "/set, mountAt: data}";
        VERIFY_CONTAINS(yard.run("true", source).current().reason.text, "/code/data” already exists");
        const Job copy = yard.run("cat data/*", source + "\ncode: " + yard.path());
        QCOMPARE(yard.log(copy.id), "theirs");
        must(yard.api().purge(copy.id).wait());
        WAIT_UNTIL(!QFileInfo::exists(copy.workFolder));
        QCOMPARE(readFile(yard.path("data/mine")) + readFile(yard.home() + "/set/theirs"), "minetheirs");
        VERIFY_CONTAINS(refusalOf(yard.trySubmit("name: a\ncommand: x\ndata: {path: /usr, mountAt: /data}")),
                        "Only in a container");
    }

    void outputsAndLogsAreExportedWhileTheJobRunsAndAtItsEnd()
    {
        Yard yard;
        QDir().mkpath(yard.path("results"));
        yard.add("data", "{name: results, path: " + yard.path("results") + '}');
        const Job job = yard.start(
            "cd $TRAINYARD_OUTPUT_DIR; mkdir d; echo early | tee d/w; ln -s /etc/passwd link; cd - >/dev/null;"
            "trap 'echo saved | tee $TRAINYARD_OUTPUT_DIR/d/w; exit' TERM; "
                + Yard::gate() + " 2>/dev/null",
            "name: ../my run\noutputs: [{name: model, to: results, every: 1s}, {name: logs, to: results}]");
        const QString folder = yard.path("results/_._my_run_" + job.id);
        WAIT_UNTIL(readFile(folder + "/model/d/w") == "early\n");
        must(yard.api().stop(job.id).wait());
        yard.waitFor(job.id, JobStatus::Stopped);
        QCOMPARE(readFile(folder + "/model/d/w"), "saved\n");
        QCOMPARE(readFile(folder + "/logs/attempt-1-worker-0.log"), "early\nsaved\n");
        QVERIFY(!QFileInfo::exists(folder + "/model/link"));
    }

    void anExportThatFailsFailsTheJobAndKeepsItsFiles()
    {
        Yard yard;
        const Job job =
            yard.run("touch out $TRAINYARD_OUTPUT_DIR/w", "outputs: {name: model, to: " + yard.path("out") + '}');
        QCOMPARE(keyOf(job.current().reason.code), "export_failed");
        VERIFY_CONTAINS(job.current().reason.text, "“model” could not be exported to “out”: Not a directory");
        QVERIFY(QFileInfo::exists(job.outputFolder + "/w"));
        VERIFY_CONTAINS(refusalOf(yard.trySubmit("name: a\ncommand: x\noutputs: {name: m, to: 'http://127.0.0.1/a'}")),
                        "can only be read");
    }
};

TY_TEST(DataTest);

} // namespace ty::test

#include "DataTest.moc"

#include <QCryptographicHash>
#include <QDir>
#include <QFileInfo>
