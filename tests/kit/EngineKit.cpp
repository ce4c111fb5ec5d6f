#include "tests/kit/EngineKit.h"

#include "tests/support/Service.h"
#include "tests/support/Web.h"

#include <QRegularExpression>

namespace ty::test {
namespace {

constexpr const char* bothGpus = "compute: {cpus: 0.01, gpus: 2, gpuType: v100}\n";

QString statusesOf(Yard& yard, const QString& id)
{
    QStringList statuses;
    for (const JobEvent& event : must(yard.api().events(id).wait()).items)
        statuses << (event.status ? keyOf(*event.status) : QString());
    statuses.removeAll(QString());
    statuses.erase(std::ranges::unique(statuses).begin(), statuses.end());
    return statuses.join(' ');
}

} // namespace

Job EngineKit::start(const QString& command, const QString& more)
{
    return m_yard->start(command, venue(more.contains("deployment")) + '\n' + more);
}

void EngineKit::aJobRunsInACopyOfItsCodeAndItsTextsArriveAsTyped()
{
    const QString odd = "a b'c\"d $(touch made) `touch made` \\ ; é\n#SBATCH --hold";
    m_yard->write("lib/it's here.txt", "from the code\n");
    m_yard->write(
        "train.sh",
        "#!/bin/sh\ncat lib/*; printf '[%s]' \"$ODD\" \"$@\" \"$TRAINYARD_JOB_NAME\"; ls made 2>/dev/null; touch left");
    const Job job = m_yard->submit(venue(false) + "\nname: '$(id) #1 \"x\"'\ncode: " + quoted(m_yard->path())
                                   + "\nstartupFile: train.sh\nenv: {ODD: " + quoted(odd)
                                   + "}\nparameters: {p: " + quoted(odd) + '}');
    const Job ended = m_yard->waitFor(job.id, JobStatus::Completed);
    QCOMPARE(QString(m_yard->log(job.id)), "from the code\n[" + odd + "][--p=" + odd + "][$(id) #1 \"x\"]");
    QCOMPARE(ended.current().exitCode(), 0);
    QVERIFY(!ended.current().tasks.first().node.isEmpty());
    QVERIFY(QFile::exists(ended.workFolder + "/left") && !QFile::exists(m_yard->path("left")));
    QCOMPARE(statusesOf(*m_yard, job.id), "queued preparing running completed");
}

void EngineKit::jobsOfOneProjectKeepTheirOwnResultsAndNothingElse()
{
    m_yard->write("out/ckpt.pt", "by hand\n");
    m_yard->write("twin.pt", "by hand\n");
    m_yard->write("src/train.sh", "cat ../twin.pt ../out/ckpt.pt; stat -c %Y ../twin.pt; echo $SEED > ../out/ckpt.pt\n"
                                  "[ $TRAINYARD_ATTEMPT$SEED != 12 ]");
    shell(*m_yard, "git init -q; touch -d @1600000000 twin.pt");
    QList<Job> jobs;
    for (const char* seed : {"1", "2"}) {
        m_yard->write("src/job.yaml",
                      venue(false).toUtf8() + "\nstartupFile: train.sh\ncompute: {cpus: 0.01}\nname: " + seed);
        qputenv("SEED", seed);
        jobs << m_yard->job(must(m_yard->trainctl({"submit", "src/job.yaml"})).output.trimmed());
    }
    m_yard->write("src/train.sh", "echo edited");
    QCOMPARE(m_yard->completedLog(jobs[0].id), "by hand\nby hand\n1600000000\n");
    m_yard->waitFor(jobs[1].id, JobStatus::Failed);
    must(m_yard->api().activate(jobs[1].id).wait());
    QCOMPARE(m_yard->completedLog(jobs[1].id), "by hand\n2\n1600000000\n");

    for (const Job& job : std::as_const(jobs)) {
        QCOMPARE(shell(*m_yard, "cd '" + job.workFolder + "'; find . -type f"), "./out/ckpt.pt");
        QCOMPARE(must(m_yard->file(job.id, "code/out/ckpt.pt")), job.spec.name.toUtf8() + '\n');
        QCOMPARE(must(m_yard->file(job.id, "code/twin.pt")), "by hand\n");
        QCOMPARE(must(m_yard->api().files(job.id, "code", true, FileScope::Results).wait()).items.size(), 2);
    }
    QCOMPARE(readFile(m_yard->path("out/ckpt.pt")), "by hand\n");
}

void EngineKit::aFailureIsExplained_data()
{
    QTest::addColumn<QString>("command");
    QTest::addColumn<QString>("code");
    QTest::addColumn<QString>("text");
    QTest::newRow("exit") << "exit 3" << "exit_code" << "3";
    QTest::newRow("exception") << "python3 -c 'import absent'" << "missing_module" << "absent";
    QTest::newRow("signal") << "kill -SEGV $$" << "signal" << "SIGSEGV";
}

void EngineKit::aFailureIsExplained()
{
    QFETCH(QString, command);
    QFETCH(QString, text);
    const Reason reason = m_yard->waitFor(start(command).id, JobStatus::Failed).current().reason;
    QTEST(keyOf(reason.code), "code");
    VERIFY_CONTAINS(reason.text, text);
}

void EngineKit::aLongLogArrivesWholeAndCanBePaged()
{
    const Job job = m_yard->waitFor(start("seq 1000000; printf 'no end'").id, JobStatus::Completed);
    QVERIFY(m_yard->log(job.id) == m_yard->execute("seq", {"1000000"}).output + "no end");
    const LogPage page = must(m_yard->api().logLines({job.id}, 765432, 1).wait());
    QCOMPARE(page.totalLines, 1000001);
    QCOMPARE(page.lines.value(0).text, "765432");
    QCOMPARE(job.lastOutput, "no end");
}

void EngineKit::stopGivesTimeToSaveAndActivateRunsItAgain()
{
    const Job job =
        m_yard->waitForOutput(start(R"(saved=$TRAINYARD_CHECKPOINT_DIR/last; [ -e "$saved" ] && exec echo resumed
trap 'sleep 1; touch "$saved"; echo saved; exit 0' TERM; echo waiting; while :; do sleep 0.05; done)"),
                              "waiting");
    must(m_yard->api().stop(job.id).wait());
    QCOMPARE(m_yard->waitFor(job.id, JobStatus::Stopped).current().reason.text, "Stopped on request.");
    VERIFY_CONTAINS(m_yard->log(job.id), "saved");

    must(m_yard->api().activate(job.id).wait());
    QCOMPARE(m_yard->waitFor(job.id, JobStatus::Completed).attempts.size(), 2);
    QCOMPARE(m_yard->log(job.id), "resumed\n");
    VERIFY_CONTAINS(m_yard->log(job.id, {}, 1), "saved");
}

void EngineKit::aStopCanBeHurriedAndDiscardTheCheckpoints()
{
    const Job job =
        m_yard->waitForOutput(start(R"(touch "$TRAINYARD_CHECKPOINT_DIR/last"; trap 'echo asked' TERM; echo waiting
while :; do sleep 0.05; done)",
                                    "stopGrace: 1h"),
                              "waiting");
    must(m_yard->api().stop(job.id).wait());
    m_yard->waitForLog(job.id, "asked");
    QVERIFY(QFile::exists(job.checkpointFolder + "/last"));
    QCOMPARE(m_yard->trainctl({"stop", job.id, "--now", "--discard-checkpoints"}).errors, "");
    m_yard->waitFor(job.id, JobStatus::Stopped);
    WAIT_UNTIL(!QFile::exists(job.checkpointFolder + "/last"));
}

void EngineKit::pauseFreezesItUntilItIsActivated()
{
    const Job job = m_yard->waitForOutput(start(Yard::farGate()), "waiting");
    must(m_yard->api().pause(job.id).wait());
    m_yard->waitFor(job.id, JobStatus::Paused);
    Yard::releaseFar(job);
    m_yard->waitFor(start("sleep 0.5").id, JobStatus::Completed); // Ten turns of its gate.
    QCOMPARE(m_yard->job(job.id).status(), JobStatus::Paused);
    must(m_yard->api().activate(job.id).wait());
    m_yard->waitFor(job.id, JobStatus::Completed);
}

void EngineKit::restartsComeBeforeRetries()
{
    qputenv("TRAINYARD_RETRY_DELAY", "1s");
    m_yard->killServer();
    const Job job = start("echo try $TRAINYARD_ATTEMPT; [ $TRAINYARD_ATTEMPT = 4 ]", "maxRestarts: 1\nbackoffLimit: 1");
    QStringList origins;
    for (const Attempt& attempt : m_yard->waitFor(job.id, JobStatus::Completed).attempts) {
        origins << keyOf(attempt.origin);
        QCOMPARE(QString(m_yard->log(job.id, {}, attempt.number)), QString("try %1\n").arg(attempt.number));
    }
    QCOMPARE(origins.join(' '), "user restart retry restart");
}

void EngineKit::itsTimeLimitEndsIt()
{
    const Job job = m_yard->waitFor(start("sleep 600", "timeLimit: 1s\nbackoffLimit: 1").id, JobStatus::Failed);
    QCOMPARE(keyOf(job.current().reason.code), "time_limit");
    QCOMPARE(job.attempts.size(), 1);
}

void EngineKit::jobsGetGpusOfTheirOwnAndTheirUseIsSampled()
{
    const QString oneGpu = "compute: {cpus: 0.01, gpus: 1, gpuType: V100}";
    const std::array jobs{start("echo gpu=$CUDA_VISIBLE_DEVICES.; " + Yard::farGate(), oneGpu),
                          start("echo gpu=$CUDA_VISIBLE_DEVICES.; " + Yard::farGate(), oneGpu)};
    QSet<int> gpus;
    for (const Job& job : jobs) {
        const QList<int> own = m_yard->waitForOutput(job, "waiting").current().tasks.first().gpus;
        QCOMPARE(own.size(), 1);
        VERIFY_CONTAINS(m_yard->log(job.id), QString("gpu=%1.").arg(own.first()));
        gpus << own.first();
    }
    QCOMPARE(gpus, runsInPods() ? QSet<int>({0}) : QSet<int>({0, 1}));
    WAIT_UNTIL(std::ranges::any_of(
        must(m_yard->api().metrics(jobs[0].id, {}, {}, 0).wait()).series, [](const MetricSeries& series) {
            return series.metric == Metric::CpuMemory && !series.points.isEmpty() && series.points.last().value > 0;
        }));
    const Job third = start("true", oneGpu);
    WAIT_UNTIL(m_yard->job(third.id).current().reason.code == ReasonCode::WaitingForResources);
    if (!runsInPods())
        VERIFY_CONTAINS(
            refusalOf(m_yard->trySubmit(venue(false) + "\nname: big\ncommand: x\ncompute: {gpus: 3, gpuType: v100}")),
            "compute.gpus");
}

void EngineKit::aReorderChangesTheStartOrder()
{
    const Job first = m_yard->waitForOutput(start(Yard::farGate(), bothGpus), "waiting");
    QMap<QString, QString> ids;
    for (const QString name : {"a", "b", "c", "dropped"})
        ids[name] = start("true", bothGpus + ("name: " + name)).id;
    const auto order = [&] {
        QStringList names;
        for (const QueueEntry& entry : must(m_yard->api().queue(first.spec.cluster).wait()).items)
            names << entry.name;
        return names.join(' ');
    };
    WAIT_UNTIL(order() == "a b c dropped");
    WAIT_UNTIL(m_yard->job(ids["a"]).current().reason.code == ReasonCode::WaitingForResources);
    must(m_yard->api().stop(ids["dropped"]).wait());
    QCOMPARE(m_yard->waitFor(ids["dropped"], JobStatus::Stopped).current().reason.text,
             "Stopped on request, before it started.");

    must(m_yard->api().move(ids["c"], {QueueStep::Top}).wait());
    must(m_yard->api().move(ids["a"], {.after = ids["b"]}).wait());
    QCOMPARE(order(), "c b a");
    Yard::releaseFar(first);
    QMap<Time, QString> starts;
    for (const QString name : {"a", "b", "c"})
        starts[m_yard->waitFor(ids[name], JobStatus::Completed).current().runningAt.value()] = name;
    QCOMPARE(starts.values().join(' '), "c b a");
}

void EngineKit::stoppingManyStartsNoneOfTheWaitingOnes()
{
    QStringList ids{m_yard->waitForOutput(start(Yard::farGate(), bothGpus), "waiting").id};
    for (int i = 0; i < 3; ++i)
        ids << start("sleep 600", bothGpus).id;
    const Job deleted = start("sleep 600", bothGpus);
    const auto isWaiting = [this](const QString& id) {
        const ReasonCode code = m_yard->job(id).current().reason.code;
        return code == ReasonCode::WaitingForResources || code == ReasonCode::WaitingInQueue;
    };
    WAIT_UNTIL(isWaiting(ids.last()) && isWaiting(deleted.id));
    must(m_yard->api().remove(deleted.id).wait());
    QCOMPARE(must(m_yard->api().apply({JobAction::Stop, ids}).wait()).ids, ids);
    for (const QString& id : std::as_const(ids))
        QCOMPARE(m_yard->waitFor(id, JobStatus::Stopped).current().startedAt.has_value(), id == ids.first());

    m_yard->waitFor(start("true", bothGpus).id, JobStatus::Completed); // So the deleted job holds no GPU.
    QCOMPARE(must(m_yard->api().restore(deleted.id).wait()).status(), JobStatus::Stopped);
    WAIT_UNTIL(m_yard->api().activate(deleted.id).wait());
    m_yard->waitFor(deleted.id, JobStatus::Running);
    must(m_yard->api().stop(deleted.id).wait());
    m_yard->waitFor(deleted.id, JobStatus::Stopped);
}

void EngineKit::aDeletedJobIsRestoredAndRunsAgainAsANewJob()
{
    m_yard->write("save.sh", R"(printf $TRAINYARD_JOB_ID >"$TRAINYARD_OUTPUT_DIR/model")");
    const Job first = m_yard->waitFor(start("sh save.sh", "code: " + quoted(m_yard->path())).id, JobStatus::Completed);
    m_yard->write("save.sh", "exit 1");
    must(m_yard->api().remove(first.id).wait());
    const Job other = m_yard->waitFor(start("true").id, JobStatus::Completed);
    must(m_yard->api().purge(other.id).wait());
    WAIT_UNTIL(!QFile::exists(other.outputFolder)); // So removals have been worked off.

    must(m_yard->api().restore(first.id).wait());
    const Job second = m_yard->waitFor(must(m_yard->api().rerun(first.id).wait()).id, JobStatus::Completed);
    for (const Job& job : {first, second})
        QCOMPARE(must(m_yard->file(job.id, "output/model")), job.id);
}

void EngineKit::curvesComeFromEventFilesWhileItRuns()
{
    m_yard->addScript("write_events.py");
    const Job job =
        start(R"(python3 write_events.py "$TRAINYARD_OUTPUT_DIR/run" loss 3 2 "$TRAINYARD_OUTPUT_DIR/go" 1)");
    const auto curve = [&] { return must(m_yard->api().curves(job.id).wait()).curves.value(0); };
    WAIT_UNTIL(curve().points.size() == 2);
    Yard::releaseFar(job);
    m_yard->waitFor(job.id, JobStatus::Completed);
    QCOMPARE(curve().points.size(), 3);
    QCOMPARE(curve().run + ' ' + curve().tag, "run loss");
}

void EngineKit::connectEntersTheJobAndItsPortOpensHere()
{
    const int port = Service::freePort();
    const Job job = m_yard->waitForOutput(
        start(QString("echo served >page; exec python3 -m http.server --bind 127.0.0.1 %1").arg(port),
              "env: {WHO: inside}"),
        "Serving");
    const Outcome said =
        m_yard->trainctl({"connect", job.id, "--", "sh", "-c", "echo $WHO $(hostname) $(cat page -); exit 7"}, "typed");
    QCOMPARE(QString(said.output), "inside " + hostOf(job.current().tasks.first()) + " served typed\n");
    QCOMPARE(said.exitCode, 7);

    const Viewer viewer = must(m_yard->api().openViewer({.tool = "port", .jobs = {job.id}, .port = port}).wait());
    QCOMPARE(viewer.message, "Running.");
    QCOMPARE(bodyOf(fetchRaw(viewer.url + "page")), "served\n");
}

void EngineKit::itCarriesOnWithoutTheServer()
{
    const Job job = m_yard->waitForOutput(
        start(Yard::farGate() + R"(; echo later; touch "$TRAINYARD_OUTPUT_DIR/done"; exit 5)"), "waiting");
    m_yard->killServer();
    Yard::releaseFar(job);
    WAIT_UNTIL(QFile::exists(job.outputFolder + "/done"));
    const Job ended = m_yard->waitFor(job.id, JobStatus::Failed);
    QCOMPARE(ended.current().exitCode(), 5);
    QCOMPARE(ended.attempts.size(), 1);
    QCOMPARE(m_yard->log(job.id), "waiting\nlater\n");
}

void EngineKit::aSecretIsMaskedAndOnNoDisk()
{
    m_yard->add("credentials", "{name: hub, secret: open-sesame-42}");
    const Job job = m_yard->waitForOutput(
        start("echo $TOKEN ${#TOKEN}; " + Yard::farGate(), "env: {TOKEN: {credential: hub}}"), "waiting");
    QCOMPARE(m_yard->log(job.id), "******** 14\nwaiting\n");
    QCOMPARE(m_yard->execute("grep", {"-rl", "open-sesame-42", m_yard->locator().data.path, job.outputFolder + "/.."})
                 .exitCode,
             1);
}

void EngineKit::tasksFindEachOther_data()
{
    QTest::addColumn<QString>("deployment");
    QTest::addColumn<int>("tasks");
    QTest::newRow("master-worker") << "{type: master-worker, workers: 2}" << 3;
    QTest::newRow("ps-worker") << "{type: ps-worker, workers: 2, servers: 1}" << 3;
    QTest::newRow("server-worker") << "{type: server-worker, workers: 2, servers: 1}" << 4;
    QTest::newRow("collective") << "{type: collective, workers: 2}" << 2;
}

void EngineKit::tasksFindEachOther()
{
    QFETCH(QString, deployment);
    QFETCH(int, tasks);
    m_yard->addScript("roll_call.py");
    const Job job = m_yard->waitFor(
        start(QString("python3 roll_call.py %1").arg(tasks), "deployment: " + deployment).id, JobStatus::Completed);
    QCOMPARE(job.current().tasks.size(), tasks);
    for (const Task& task : job.current().tasks)
        VERIFY_CONTAINS(m_yard->log(job.id), "present: " + task.name + " on " + hostOf(task));
}

void EngineKit::filesAndCheckpointsComeOnRequestAndGoWithTheJob()
{
    const Job job = m_yard->waitFor(
        start(R"(cd "$TRAINYARD_OUTPUT_DIR"; mkdir sub; echo result >sub/a; ln -s /etc/hostname out; ln -s . loop
seq 1000000 >"$TRAINYARD_CHECKPOINT_DIR/epoch-1.pt")")
            .id,
        JobStatus::Completed);
    QStringList listed;
    for (const FileEntry& entry : must(m_yard->api().files(job.id, "output", true).wait()).items)
        listed << entry.path + ':' + keyOf(entry.kind);
    QCOMPARE(listed.join(' '), "output/loop:other output/sub:folder output/out:other output/sub/a:file");
    VERIFY_CONTAINS(refusalOf(m_yard->file(job.id, "output/out")), "leads outside the job's folders");
    const QByteArray bytes = must(m_yard->file(job.id, "checkpoints/epoch-1.pt"));
    QVERIFY(bytes == m_yard->execute("seq", {"1000000"}).output);
    QCOMPARE(must(m_yard->api().footprint(job.id).wait()).checkpointBytes, bytes.size());

    const auto unpacked = [&](const QString& path) {
        const ApiRequest request{"GET", "/jobs/" + job.id + "/files/download", {{"path", path}}};
        return m_yard->execute("tar", {"-xO"}, must(m_yard->call(request))).output;
    };
    QCOMPARE(unpacked("output"), "result\n");
    QVERIFY(unpacked("checkpoints") == bytes);

    const Checkpoint checkpoint = must(m_yard->api().checkpoints(job.id).wait()).items.value(0);
    const Job next = m_yard->waitFor(
        start(R"(wc -l <"$TRAINYARD_CHECKPOINT_FROM")", "checkpoints: {from: " + quoted(checkpoint.path) + '}').id,
        JobStatus::Completed);
    QCOMPARE(m_yard->log(next.id), "1000000\n");
    must(m_yard->api().purge(job.id).wait());
    WAIT_UNTIL(!QFile::exists(job.outputFolder) && !QFile::exists(m_yard->locator().data.jobs() + '/' + job.id));
}

} // namespace ty::test
