#include "tests/support/Yard.h"

#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>

namespace ty::test {

class TrainctlTest : public QObject {
    Q_OBJECT

private slots:
    void runUsesTheCallersEnvironmentAndAFreeName()
    {
        Yard yard;
        yard.addScript("echo.py");
        const QString venv = yard.path(".venv");
        QCOMPARE(yard.execute("/usr/bin/python3", {"-m", "venv", "--without-pip", venv}).exitCode, 0);
        qputenv("VIRTUAL_ENV", venv.toUtf8());
        qputenv("PATH", venv.toUtf8() + "/bin:" + qgetenv("PATH"));
        qputenv("API_KEY", "secret");
        const QStringList arguments{"--name", "[1,2]", "++", "--", "-h", "", "a b", "$HOME"};
        for (const char* name : {"echo", "echo-2"}) {
            const Outcome submitted = yard.trainctl(
                QStringList{"run", "-e", "A=b=c", "--env", "LIST=[1,2]", "--", "python", "echo.py"} + arguments);
            const Job job = yard.job(submitted.output.trimmed());
            QCOMPARE(job.spec.name, name);
            VERIFY_CONTAINS(submitted.errors, "Its folder is " + job.workFolder);
            QCOMPARE(yard.trainctl({"wait", name}).exitCode, 0);
            const QJsonObject printed = QJsonDocument::fromJson(yard.trainctl({"logs", name}).output).object();
            QCOMPARE(printed["argv"].toVariant().toStringList(), arguments);
            QCOMPARE(printed["cwd"].toString(), job.workFolder);
            QCOMPARE(printed["prefix"].toString(), venv);
            QCOMPARE(printed["env"]["A"].toString(), "b=c");
            QCOMPARE(printed["env"]["LIST"].toString(), "[1,2]");
            QCOMPARE(printed["env"]["API_KEY"].toString(), "secret");
        }
    }

    void submitResolvesPathsAgainstTheFileAndPointsAtLines()
    {
        Yard yard;
        yard.write("exp/images/a");
        yard.write("exp/job.yaml", "name: a\ncommand: ls; ls $TRAINYARD_DATA_IMAGES\ndata: [{path: ./images}]");
        VERIFY_CONTAINS(yard.trainctl({"submit", "exp/job.yaml", "--dry-run"}).output.simplified(), "Would run ls;");
        QCOMPARE(yard.trainctl({"list", "--json"}).output, "[]\n");
        QCOMPARE(yard.trainctl({"submit", "-f", "exp/job.yaml"}).output, "images\njob.yaml\na\n");

        const Outcome refused = yard.trainctl({"submit", "-"}, "name: b\nstartupFile: gone.py\ncompute:\n  gpus: 1\n");
        QCOMPARE(refused.exitCode, 1);
        QCOMPARE(refused.output, "");
        VERIFY_CONTAINS(refused.errors, "line 2: startupFile:");
        VERIFY_CONTAINS(refused.errors, "line 4: compute.gpus:");
    }

    void aJobIsFollowedThroughItsLife()
    {
        Yard yard;
        const QString name = "-odd [1,2] name";
        const QString id =
            yard.trainctl({"run", "--name=" + name, "--", "sh", "-c", "echo one; echo ERROR two; sleep 600"})
                .output.trimmed();
        yard.waitForLog(id, "two");
        VERIFY_CONTAINS(yard.trainctl({"list", "--status", "running"}).output, name);
        VERIFY_CONTAINS(yard.trainctl({"show", "--", name}).output, "worker-0  running");
        QCOMPARE(yard.trainctl({"logs", id, "--grep", "^o"}).output, "one\n");
        QCOMPARE(yard.trainctl({"wait", id, "--timeout", "1s"}).exitCode, 124);
        WAIT_UNTIL(yard.trainctl({"metrics", id, "--csv"}).output.contains(",cpuMemory,worker-0,,"));
        VERIFY_CONTAINS(yard.trainctl({"metrics", id, "--from", "1h"}).output, "CPU usage");
        QCOMPARE(yard.trainctl({"delete", id}).exitCode, 1);

        const Outcome stopped = yard.trainctl({"stop", "--wait", "--", "nobody", name});
        QCOMPARE(stopped.exitCode, 1);
        VERIFY_CONTAINS(stopped.errors, "no job named “nobody”");
        QCOMPARE(stopped.output, name.toUtf8() + ": stopped\n");
        QCOMPARE(yard.trainctl({"wait", id}).exitCode, 1);
        VERIFY_CONTAINS(yard.trainctl({"events", id}).output, "log line 2  ERROR two");

        QCOMPARE(QJsonDocument::fromJson(yard.trainctl({"activate", id, "--json"}).output)[0]["attempt"].toInt(), 2);
        QCOMPARE(yard.trainctl({"stop", "--wait", id}).exitCode, 0);
        VERIFY_CONTAINS(yard.trainctl({"delete", "--dry-run", id}).output, "would keep: " + yard.path());
        QCOMPARE(yard.trainctl({"delete", id}).exitCode, 0);
        QCOMPARE(yard.trainctl({"show", id}).exitCode, 1);
    }

    void aNameThatLooksLikeAListIsOneName()
    {
        Yard yard;
        for (const char* name : {"a", "b", "[a,b]", "++", "{}"})
            yard.run("true", "name: " + quoted(name));
        QCOMPARE(yard.trainctl({"show", "++"}).exitCode, 0);
        QCOMPARE(yard.trainctl({"delete", "[a,b]", "{}", "++"}).output, "[a,b]: deleted\n{}: deleted\n++: deleted\n");
        QCOMPARE(yard.jobs().size(), 2);
    }

    void followingALogRidesOutAKilledServer()
    {
        Yard yard;
        const QString id = yard.start("echo before; " + Yard::gate() + "; echo after").id;
        QProcess follower;
        follower.start(programPath("trainctl"), {"logs", "-f", id});
        WAIT_UNTIL(follower.bytesAvailable() > 0);
        yard.killServer();
        yard.release();
        WAIT_UNTIL(follower.state() == QProcess::NotRunning);
        QCOMPARE(follower.readAll(), "before\nafter\n");
        QCOMPARE(follower.exitCode(), 0);
    }

    void connectRunsACommandInsideTheJob()
    {
        Yard yard(Yard::twoGpus);
        const QString id =
            yard.waitFor(yard.start("sleep 600", "env: {MINE: x}\ncompute: {cpus: 0.1, gpus: 1, gpuType: t4}").id,
                         JobStatus::Running)
                .id;
        const Outcome outcome =
            yard.trainctl({"connect", id, "--", "sh", "-c",
                           "echo $PWD $MINE $CUDA_VISIBLE_DEVICES \"$0\"; echo oops >&2; exit 5", "a+b &c=%41"});
        QCOMPARE(outcome.output, yard.path().toUtf8() + " x 1 a+b &c=%41\n");
        QCOMPARE(outcome.errors, "oops\n");
        QCOMPARE(outcome.exitCode, 5);

        const QByteArray large = QByteArray("\0\xff\r\n", 4).repeated(2 * MiB);
        QVERIFY(yard.trainctl({"connect", id, "--", "cat"}, large).output == large);

        QCOMPARE(
            yard.trainctl({"connect", id, "--", "sh", "-c", "setsid nohup sleep 600 >/dev/null 2>&1 & echo $! > pids"})
                .exitCode,
            0);
        const QList<sys::ProcessId> left = processesIn(yard.path("pids"));
        QCOMPARE(countAlive(left), 1);
        QCOMPARE(yard.trainctl({"stop", "--wait", id}).exitCode, 0);
        QCOMPARE(countAlive(left), 0);
        VERIFY_CONTAINS(yard.trainctl({"connect", id}).errors, "is stopped");
    }

    void stoppingTheServerLeavesJobsRunning()
    {
        Yard yard;
        const QString id = yard.waitFor(yard.start("sleep 600").id, JobStatus::Running).id;
        QCOMPARE(yard.trainctl({"server", "stop"}).exitCode, 0);
        VERIFY_CONTAINS(yard.trainctl({"server", "status"}).errors, "not running");
        QVERIFY(yard.claimOf(id).runner.isAlive());
        VERIFY_CONTAINS(yard.trainctl({"list"}).output, "running");
    }

    void variablesPointItAtAnotherServer()
    {
        Yard yard;
        const QString id = yard.run("true").id;
        const ServerAddress address = must(yard.locator().find());
        qputenv("TRAINYARD_HOME", yard.path("unused").toUtf8());
        qputenv("TRAINYARD_URL", address.url.toUtf8() + '/');
        VERIFY_CONTAINS(yard.trainctl({"list"}).errors, "token");
        qputenv("TRAINYARD_TOKEN", address.token.toUtf8());
        VERIFY_CONTAINS(yard.trainctl({"list"}).output, id);
        QVERIFY(!QFileInfo::exists(yard.path("unused")));
    }

    void noneIsAnEmptyFolderAsInAJobFile()
    {
        Yard yard;
        yard.write("a file");
        const QString id = must(yard.trainctl({"run", "--workdir", "none", "--", "ls", "-A"})).output.trimmed();
        QCOMPARE(yard.completedLog(id), "");
    }

    void aMistakeOnTheCommandLineIsExplained()
    {
        const Yard yard;
        VERIFY_CONTAINS(yard.trainctl({"lst"}).errors, "Did you mean “list”?");
        VERIFY_CONTAINS(yard.trainctl({"run"}).errors, "Say what to run");
        VERIFY_CONTAINS(yard.trainctl({"run", "--memory", "8", "--", "true"}).errors, "has no unit");
        VERIFY_CONTAINS(yard.trainctl({"submit", "gone.yaml"}).errors, "No such file");
        qputenv("TRAINYARD_HOME", yard.write("a file").toUtf8());
        VERIFY_CONTAINS(yard.trainctl({"list"}).errors, "cannot be used");
    }
};

TY_TEST(TrainctlTest);

} // namespace ty::test

#include "TrainctlTest.moc"
