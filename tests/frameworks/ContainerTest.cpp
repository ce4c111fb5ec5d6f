#include "app/common/system/ProcessScope.h"
#include "tests/support/Conda.h"
#include "tests/support/EventRecords.h"
#include "tests/support/Web.h"

#include <QRegularExpression>
#include <csignal>

namespace ty::test {

/// Real podman, and a real registry that wants a password.
class ContainerTest : public QObject {
    Q_OBJECT

    std::optional<Yard> m_yard;
    std::optional<Service> m_registry;
    QString m_image;

    QString container(const QString& more = {}) const
    {
        return "environment: {image: '" + m_image + "', credential: registry" + more + "}\n";
    }
    QString containers() const { return shell(*m_yard, "podman ps --all --quiet"); }

    QList<sys::ProcessId> processesOf(const QString& id) const
    {
        const auto launch =
            run::parse<run::Launch>(readFile(QString::fromStdString(m_yard->runFolder(id).launch())).toStdString());
        QList<sys::ProcessId> processes;
        for (const pid_t pid : sys::ProcessScope{launch->marker}.livingMembers())
            processes << sys::ProcessId::of(pid).value_or(sys::ProcessId{});
        return processes;
    }

private slots:
    void initTestCase()
    {
        Yard& yard = m_yard.emplace();
        writeFile(yard.home() + "/.local/bin/podman", readFile(sourcePath("tests/support/scripts/podman")));
        QFile::link(yard.home() + "/.local/bin/podman", yard.home() + "/bin/podman");
        shell(yard, "htpasswd -Bbc passwords robot registry-password");
        const quint16 port = Service::freePort();
        const QString config =
            QString("{version: 0.1, storage: {filesystem: {rootdirectory: %1/registry}}, http: {addr: '127.0.0.1:%2'},"
                    " auth: {htpasswd: {realm: test, path: %1/passwords}}}")
                .arg(yard.path())
                .arg(port);
        m_registry.emplace("docker-registry", QStringList{"serve", yard.write("registry.yml", config.toUtf8())}, port);
        m_image = m_registry->address() + "/lab/busybox:1";
        shell(yard, sourcePath("tests/support/scripts/make_image.sh") + ' ' + m_image + " registry-password");
        yard.add("credentials", "{name: registry, username: robot, secret: registry-password}");
        yard.add("credentials", "{name: wrong, username: robot, secret: another-password}");
    }

    void cleanup() { WAIT_UNTIL(containers().isEmpty()); }
    void cleanupTestCase()
    {
        m_registry.reset();
        m_yard.reset();
    }

    void aPullShowsItsProgress()
    {
        const quint16 port = Service::freePort();
        const Service proxy("/usr/bin/python3",
                            {sourcePath("tests/support/scripts/slow_proxy.py"), QString::number(port),
                             m_registry->address().section(':', 1), m_yard->path("pull")},
                            port);
        const Job job = m_yard->start("echo pulled", container().replace(m_registry->address(), proxy.address()));
        Reason reason;
        WAIT_UNTIL((reason = m_yard->job(job.id).current().reason).progress > 0.2);
        QVERIFY2(reason.text.contains(QRegularExpression("^Pulling “.*busybox:1”: [\\d.]+ MiB of [\\d.]+ MiB")),
                 qUtf8Printable(reason.text));
        QVERIFY(reason.progress < 0.9);
        m_yard->release("pull");
        QCOMPARE(m_yard->completedLog(job.id), "pulled\n");
    }

    void aPrivateImageNeedsItsCredentialWheneverItIsPulled()
    {
        Yard& yard = *m_yard;
        const auto reasonWith = [&](const QString& keys, const QString& image) {
            const Reason reason =
                yard.run("true", "environment: {image: '" + image + "', " + keys + '}').current().reason;
            return keyOf(reason.code) + ' ' + reason.text.section("pulled: ", 1);
        };
        QCOMPARE(reasonWith("pullPolicy: never", m_image),
                 "pull_failed it has not been pulled before, and its pull policy is Never.");
        QCOMPARE(reasonWith("", m_image), "pull_failed the registry has no such image, or wants a credential for it.");
        QCOMPARE(reasonWith("credential: registry", m_image + "0"),
                 "pull_failed the registry has no such image or tag.");
        QCOMPARE(reasonWith("credential: registry", m_image), "completed ");
        QCOMPARE(reasonWith("credential: wrong, pullPolicy: if-not-present", m_image), "completed ");
        QCOMPARE(reasonWith("credential: wrong, pullPolicy: Always", m_image),
                 "pull_failed the registry refused the credential “wrong”.");
        QCOMPARE(reasonWith("credential: registry, pullPolicy: Always", m_image), "completed ");
    }

    void theTaskFindsItsImageFoldersDataAndSecrets()
    {
        Yard& yard = *m_yard;
        const FileServer web(yard);
        writeFile(web.path("a.txt"), "downloaded\n");
        const QString odd = QFileInfo(yard.write("a, \"b\": é/f", "local\n")).path();
        const Job job =
            yard.run("echo $FROM_IMAGE $T \"$@\"; echo $T | rev; cat /data/f here/a.txt $TRAINYARD_DATA_A_TXT/a.txt;"
                     "test -e /etc/debian_version || printf 'apart\\377'; touch here/x 2>/dev/null; echo kept > "
                     "$TRAINYARD_OUTPUT_DIR/o; exit 3",
                     container()
                         + "env: {T: {credential: wrong}}\nparameters: {x: '$y z'}\n"
                           "data: [{name: own, path: "
                         + quoted(odd) + ", mountAt: /data}, {url: '" + web.url("a.txt") + "', mountAt: here}]");
        QCOMPARE(yard.log(job.id), "yes ******** --x=$y z\ndrowssap-rehtona\nlocal\ndownloaded\ndownloaded\napart\377");
        QCOMPARE(job.summary().exitCode, 3);
        QCOMPARE(readFile(job.outputFolder + "/o"), "kept\n");
        QCOMPARE(shell(yard, "find " + yard.locator().data.cache() + " -name x"), "");

        QCOMPARE(yard.log(yard.run("sh train.sh", container() + "workdir: none").id), "from the image\n");
        QCOMPARE(keyOf(yard.waitForEnd(yard.submit("name: missing\ncommand: [nope]\n" + container()).id)
                           .current()
                           .reason.code),
                 "missing_command");
    }

    void metricsAndConnectWorkAndTheLimitsHold()
    {
        Yard& yard = *m_yard;
        const Job job = yard.start("df -k /dev/shm | awk 'END {print $2}'; yes >/dev/null",
                                   container() + "compute: {cpus: 0.25, memory: 200MB, sharedMemory: 100MB}");
        yard.waitForLog(job.id, "102400\n");
        const auto values = [&](Metric metric) {
            QList<double> found;
            for (const MetricSeries& series : must(yard.api().metrics(job.id, {}, {}, 0).wait()).series) {
                for (const MetricPoint& point : series.metric == metric ? series.points : QList<MetricPoint>())
                    found << point.value.value_or(0);
            }
            return found;
        };
        WAIT_UNTIL(values(Metric::CpuUsage).size() >= 4 && std::ranges::max(values(Metric::CpuUsage)) > 0.05);
        QVERIFY(values(Metric::CpuUsage).last() < 0.4);
        QVERIFY(values(Metric::CpuMemory).last() > 0);

        const Outcome session = yard.trainctl(
            {"connect", job.id, "--", "sh", "-c", "cat; echo $FROM_IMAGE $PWD; grep -c init /proc/1/cmdline; exit 7"},
            "in\n");
        QCOMPARE(QString(session.output), "in\nyes " + yard.path() + "\n1\n");
        QCOMPARE(session.exitCode, 7);
        must(yard.api().stop(job.id).wait());
        yard.waitFor(job.id, JobStatus::Stopped);

        const Job greedy = yard.run("exec tail /dev/zero", container() + "compute: {memory: 32MB}");
        QCOMPARE(keyOf(greedy.current().reason.code), "out_of_memory");
    }

    void noProcessOutlivesItsJob_data()
    {
        QTest::addColumn<QString>("code");
        QTest::newRow("Stop") << "stopped";
        QTest::newRow("the runner is killed") << "runner_lost";
        QTest::newRow("podman kill") << "signal";
    }

    void noProcessOutlivesItsJob()
    {
        QFETCH(QString, code);
        Yard& yard = *m_yard;
        const Job job =
            yard.start("(trap '' TERM HUP; setsid sleep 600 & echo ready; wait) & trap 'echo saving' TERM; wait; wait",
                       container() + "stopGrace: 1s");
        yard.waitForLog(job.id, "ready");
        yard.killServer();
        QCOMPARE(yard.job(job.id).status(), JobStatus::Running);
        const QList<sys::ProcessId> processes = processesOf(job.id);
        QVERIFY(processes.size() >= 3);
        if (code == "stopped")
            must(yard.api().stop(job.id).wait());
        else if (code == "signal")
            shell(yard, "podman kill " + containers());
        else
            ::kill(yard.claimOf(job.id).runner.pid, SIGKILL);
        QCOMPARE(keyOf(yard.waitForEnd(job.id).current().reason.code), code);
        QCOMPARE(countAlive(processes), 0);
        QCOMPARE(yard.log(job.id).contains("saving"), code == "stopped");
    }

    void theCustomPyTorchTemplateTrainsInAnImage()
    {
        const QString prefix = condaPrefix();
        const Job job =
            m_yard->submit("name: torch\ntemplate: custom-pytorch\nparameters: {epochs: 1}\ncompute: {cpus: 1}\nenv: "
                           "{OMP_NUM_THREADS: 1}\n"
                           + container(", path: " + prefix + "/bin") + "data: [fashion-mnist, /usr, " + prefix + ']');
        m_yard->waitFor(job.id, JobStatus::Completed);
        QVERIFY(QString(m_yard->log(job.id)).contains(QRegularExpression("val_accuracy=0\\.[89]")));
    }

    void itsEventFilesAndItsPortAreFound()
    {
        Yard& yard = *m_yard;
        yard.write("sample", versionRecord() + scalarRecord("loss", 1, 0.5));
        const QString port = QString::number(Service::freePort());
        const QString id =
            yard.start("mkdir runs; cat sample >runs/events.out.tfevents.$(date +%s).box.$$.0; echo hello >index.html; "
                       "httpd -p 127.0.0.1:"
                           + port + "; echo listening; sleep 600",
                       container() + "workdir: " + yard.path())
                .id;
        yard.waitForLog(id, "listening");
        WAIT_UNTIL(yard.job(id).progress.loss == 0.5);
        QCOMPARE(bodyOf(fetchRaw(yard.trainctl({"connect", id, "--port", port}).output.trimmed())), "hello\n");
        must(yard.api().stop(id).wait());
        yard.waitForEnd(id);
    }

    void theWholeCopyAndItsLinkedDataAreThere()
    {
        const QString project = m_yard->home() + "/project";
        writeFile(project + "/src/train.sh", "stat -c %s ../data/huge; echo model > ../ckpt.pt");
        QVERIFY(QFile::resize(writeFile(project + "/data/huge", {}), 50 * GiB));
        const Job job = m_yard->run("sh train.sh", container() + "startIn: src\ncode: " + project);
        QCOMPARE(m_yard->log(job.id), "53687091200\n");
        QCOMPARE(readFile(job.workFolder + "/ckpt.pt"), "model\n");
    }

    void tasksInContainersPauseAndRestart()
    {
        const Job job = m_yard->start("echo $TRAINYARD_TASK >>$TRAINYARD_OUTPUT_DIR/met; " + Yard::gate("meet")
                                          + "; [ $TRAINYARD_ATTEMPT = 2 ]",
                                      container() + "deployment: master-worker\nmaxRestarts: 1");
        m_yard->waitFor(job.id, JobStatus::Running);
        // With a hundredth of a core, a task may not have reached its first line when the other fails.
        WAIT_UNTIL(QFileInfo(job.outputFolder + "/met").size() == QByteArray("master-0\nworker-0\n").size());
        must(m_yard->api().pause(job.id).wait());
        m_yard->waitFor(job.id, JobStatus::Paused);
        must(m_yard->api().activate(job.id).wait());
        m_yard->release("meet");
        QCOMPARE(m_yard->waitFor(job.id, JobStatus::Completed).attempts.size(), 2);
        QCOMPARE(readFile(job.outputFolder + "/met").count("worker-0"), 2);
    }

    void anImagesOwnCommandGetsTheParameters()
    {
        const QString own = "name: own\ncommand: ['{entrypoint}']\nworkdir: none\nparameters: {lr: 1}\n";
        QCOMPARE(m_yard->completedLog(m_yard->submit(own + container()).id), "by default --lr=1\n");
        VERIFY_CONTAINS(refusalOf(m_yard->trySubmit(own)), "has no image");
    }
};

TY_TEST(ContainerTest);

} // namespace ty::test

#include "ContainerTest.moc"
