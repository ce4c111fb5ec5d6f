#include "tests/support/Conda.h"

namespace ty::test {

/// Real PyTorch, Open MPI and podman. A script whose DataLoader loses a worker dies before it can save.
class StopTest : public QObject {
    Q_OBJECT

    /// An image of busybox, without bash. It has this computer's Python, whose libraries are mounted.
    static QString inContainer(const Yard& yard)
    {
        writeFile(yard.home() + "/.local/bin/podman", readFile(sourcePath("tests/support/scripts/podman")));
        shell(yard, R"(mkdir -p ~/image/bin ~/image/usr ~/image/tmp; cd ~/image; cp /bin/busybox bin
for name in sh cat sed grep tee sleep mkdir setsid yes head; do ln -s busybox bin/$name; done
ln -s usr/lib lib; ln -s usr/lib64 lib64; mkdir usr/bin; cp /usr/bin/python3 usr/bin
tar -c . | ~/.local/bin/podman import --quiet --change 'ENV PATH=/bin:/usr/bin' - localhost/small:1)");
        return "environment: {image: 'localhost/small:1', pullPolicy: Never}\n"
               "data: [{name: lib, path: /usr/lib, mountAt: /usr/lib}, {name: lib64, path: /usr/lib64, mountAt: "
               "/usr/lib64}]\n";
    }

private slots:
    void aScriptWithLoaderWorkersSaves_data()
    {
        QTest::addColumn<QString>("keys");
        QTest::addColumn<int>("ranks");
        QTest::newRow("forked workers") << "command: python loader_saver.py fork" << 1;
        QTest::newRow("spawned workers") << "command: python loader_saver.py spawn" << 1;
        QTest::newRow("launch.sh") << "startupFile: launch.sh" << 1;
        QTest::newRow("torchrun") << "command: torchrun --nproc-per-node 2 loader_saver.py fork | tee log" << 2;
        QTest::newRow("mpirun") << "command: mpirun bash launch.sh\ndeployment: {type: mpi, workers: 2}" << 2;
    }
    void aScriptWithLoaderWorkersSaves()
    {
        QFETCH(QString, keys);
        QFETCH(int, ranks);
        Yard yard;
        yard.addScript("loader_saver.py");
        yard.write("launch.sh", "python loader_saver.py fork 2>&1 | tee -a log\necho next line\n");
        const Job job = yard.submit("name: a\nenv: {OMP_NUM_THREADS: 1}\n" + keys + inConda());
        WAIT_UNTIL(yard.log(job.id).count("training\n") == ranks);
        must(yard.api().stop(job.id).wait());
        QCOMPARE(yard.waitFor(job.id, JobStatus::Stopped).current().reason.text, "Stopped on request.");
        QVERIFY2(yard.log(job.id).count("saved after 1 SIGTERM") == ranks, yard.log(job.id));
        QVERIFY(!yard.log(job.id).contains("next line"));
        QCOMPARE(QDir(job.checkpointFolder).entryList(QDir::Files).size(), ranks);
    }

    void itSavesAtATimeLimitToo()
    {
        Yard yard;
        yard.addScript("loader_saver.py");
        const Job job = yard.run("python loader_saver.py fork", "timeLimit: 25s" + inConda());
        QCOMPARE(job.current().reason.code, ReasonCode::TimeLimit);
        VERIFY_CONTAINS(yard.log(job.id), "saved after 1 SIGTERM");
    }

    void aContainerWithOnlyShEndsLikeTheHost()
    {
        Yard yard;
        const QString container = inContainer(yard);
        const auto endOf = [&](const QString& command) { return yard.run(command, container).current().reason.text; };
        VERIFY_CONTAINS(endOf("yes | head -n 1\nfalse || echo handled"), "exit code 0");
        VERIFY_CONTAINS(endOf("test -d logs || mkdir logs\npython3 -c 'raise SystemExit(3)' | tee log\necho done"),
                        "exit code 3");
        VERIFY_CONTAINS(endOf("setsid python3 -c 'import time; time.sleep(1); raise SystemExit(4)' &"), "exit code 4");
        const Job helped = yard.run("python3 -m http.server --bind 127.0.0.1 0 & sleep 1", container);
        QCOMPARE(helped.status(), JobStatus::Completed);
        VERIFY_CONTAINS(yard.trainctl({"events", helped.id}).output, "helpers were ended: “python3 http.server”");

        yard.addScript("counting_saver.py");
        const Job job = yard.waitForOutput(yard.start("python3 counting_saver.py | tee log", container), "waiting");
        must(yard.api().stop(job.id).wait());
        QCOMPARE(yard.waitFor(job.id, JobStatus::Stopped).current().reason.text, "Stopped on request.");
        VERIFY_CONTAINS(yard.log(job.id), "saved after 1 SIGTERM, worker alive");
    }
};

TY_TEST(StopTest);

} // namespace ty::test

#include "StopTest.moc"

#include <QDir>
