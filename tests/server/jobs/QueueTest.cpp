#include "tests/support/Yard.h"

namespace ty::test {

class QueueTest : public QObject {
    Q_OBJECT

    static constexpr const char* withGpu = "compute: {cpus: 0.01, gpus: 1}\n";

    static Job logging(Yard& yard, const QString& name, const QString& more = {})
    {
        return yard.start("echo $TRAINYARD_JOB_NAME >> order", "name: " + name + '\n' + withGpu + more);
    }
    static Job blocking(Yard& yard, const QString& more = {})
    {
        return yard.waitFor(yard.start(Yard::gate(), withGpu + more).id, JobStatus::Running);
    }
    static QString order(Yard& yard)
    {
        QStringList names;
        for (const QueueEntry& entry : must(yard.api().queue().wait()).items)
            names << entry.name + (entry.urgent ? "!" : "");
        return names.join(' ');
    }
    static QString say(const Yard& yard, const QString& line) { return yard.say(line.split(' ')); }

private slots:
    void jobsStartInTheOrderThatAnAdminHasSetAlsoAfterARestart()
    {
        Yard yard(Yard::oneGpu);
        const Job running = blocking(yard, "name: running");
        for (const char* name : {"a", "b", "c"})
            logging(yard, name);
        logging(yard, "x", "urgent: true");
        logging(yard, "y", "urgent: yes");
        QCOMPARE(order(yard), "x! y! a b c");

        for (const auto& [command, expected] : {std::pair("move c top", "x! y! c a b"),
                                                {"move c up", "x! y! c a b"},
                                                {"move x down", "y! x! c a b"},
                                                {"move x bottom", "y! x! c a b"},
                                                {"move a bottom", "y! x! c b a"},
                                                {"urgent a", "y! x! a! c b"},
                                                {"normal y", "x! a! y c b"},
                                                {"move b before a", "x! b! a! y c"},
                                                {"move x after y", "b! a! y x c"}}) {
            QCOMPARE(yard.trainctl(("queue " + QString(command)).split(' ')).errors, "");
            QCOMPARE(order(yard), expected);
            yard.killServer();
            QCOMPARE(order(yard), expected);
        }
        VERIFY_CONTAINS(say(yard, "queue move running top"), "“running” has started");
        VERIFY_CONTAINS(say(yard, "queue move a before running"), "“running” has started");
        VERIFY_CONTAINS(say(yard, "queue move a sideways"), "Say top, up");
        VERIFY_CONTAINS(say(yard, "events a"), "Made urgent, at place 3");
        VERIFY_CONTAINS(say(yard, "run --dry-run --gpus 1 --urgent -- x"), "Place in queue 3");
        yard.release();
        QCOMPARE(yard.trainctl({"wait", "c"}).exitCode, 0);
        QCOMPARE(readFile(yard.path("order")), "b\na\ny\nx\nc\n");
    }

    void movesAtTheSameMomentLeaveOneOrder()
    {
        Yard yard(Yard::oneGpu);
        must(yard.api().setQueuePaused({}, true).wait());
        QStringList ids;
        for (int i = 0; i < 6; ++i)
            ids << logging(yard, QString("j%1").arg(i)).id;
        int answered = 0;
        for (int i = 0; i < 60; ++i) {
            const QueueMove move =
                i % 3 == 0 ? QueueMove{.before = ids[i * 5 % 6 / 2]} : QueueMove{static_cast<QueueStep>(i % 4)};
            yard.api().move(ids[i * i % 7 % 6], move).then(this, [&answered](const Result<Job>& job) {
                answered += job ? 1 : 0;
            });
        }
        WAIT_UNTIL(answered == 60);
        const QString shown = order(yard);
        yard.killServer();
        QCOMPARE(yard.job(ids.first()).current().reason.code, ReasonCode::QueuePaused);
        VERIFY_CONTAINS(say(yard, "queue resume"), "is running");
        for (const QString& id : std::as_const(ids))
            yard.waitFor(id, JobStatus::Completed);
        QCOMPARE(QString(readFile(yard.path("order")).simplified()), shown);
    }

    void aShortJobFillsTheGapBeforeALargeOne()
    {
        Yard yard(Yard::twoGpus);
        const Job running = blocking(yard, "timeLimit: 2h");
        const Job large = yard.start("true", "compute: {cpus: 0.01, gpus: 2}\ntimeLimit: 1h");
        const Job endless = logging(yard, "endless");
        yard.waitFor(logging(yard, "short", "timeLimit: 1h").id, JobStatus::Completed);

        const Queue queue = must(yard.api().queue().wait());
        const Time end = running.current().runningAt.value() + std::chrono::hours(2);
        QCOMPARE(queue.items.value(0).startsAt, end);
        QCOMPARE(queue.items.value(1).startsAt, end + std::chrono::hours(1));
        QCOMPARE(queue.items.value(1).reason.text, "What is free is held for 1 job ahead.");
        QCOMPARE(queue.timeline.value(1).gpus, (QList<int>{0, 1}));
    }

    void anUrgentJobStopsAPreemptibleOneOnlyWhereThatIsOn()
    {
        Yard yard(Yard::twoGpus);
        const Job firm = blocking(yard);
        const Job yielding = yard.start("trap 'echo saved >> order; exit 1' TERM; [ $TRAINYARD_ATTEMPT = 2 ] && echo "
                                        "again >> order && exit; touch up; sleep 1000 & wait",
                                        QString(withGpu) + "preemptible: true\nbackoffLimit: 1");
        WAIT_UNTIL(QFile::exists(yard.path("up")));
        yard.waitFor(yielding.id, JobStatus::Running);
        const Job later = logging(yard, "later");
        logging(yard, "urgent", "urgent: true");
        QCOMPARE(yard.job(yielding.id).status(), JobStatus::Running);

        VERIFY_CONTAINS(say(yard, "queue policy --preemption on"), "Preemption on");
        yard.waitFor(later.id, JobStatus::Completed);
        QCOMPARE(readFile(yard.path("order")), "saved\nurgent\nagain\nlater\n");
        const Job ended = yard.job(yielding.id);
        QCOMPARE(ended.attempts.first().reason.code, ReasonCode::Preempted);
        QCOMPARE(ended.retriesUsed(), 0);
        QCOMPARE(yard.job(firm.id).attempts.size(), 1);
        for (const JobEvent& event : must(yard.api().events(ended.id).wait()).items)
            QVERIFY(event.status != JobStatus::Stopped && event.level != EventLevel::Error);
    }

    void aJobThatIsStoppedWhileItGivesWayDoesNotReturn()
    {
        Yard yard(Yard::oneGpu);
        must(yard.api().setQueuePolicy({}, {.preemption = true}).wait());
        const Job yielding =
            yard.start("trap '' TERM; touch up; " + Yard::gate(), QString(withGpu) + "preemptible: true");
        WAIT_UNTIL(QFile::exists(yard.path("up")));
        const Job urgent = logging(yard, "urgent", "urgent: true");
        WAIT_UNTIL(yard.job(yielding.id).current().reason.code == ReasonCode::Preempted);
        must(yard.api().stop(yielding.id).wait());
        yard.release();
        yard.waitFor(urgent.id, JobStatus::Completed);
        QCOMPARE(yard.waitFor(yielding.id, JobStatus::Stopped).attempts.size(), 1);
    }

    void nothingIsPreemptedForAGpuThatIsAlsoUsedOutside()
    {
        Yard yard(Yard::oneGpu);
        must(yard.api().setQueuePolicy({}, {.preemption = true}).wait());
        const Job yielding = blocking(yard, "preemptible: true");
        const QByteArray own = QByteArray::number(yielding.current().tasks.first().pid.value());
        yard.setGpuProcesses("0 " + own + " C train\n0 " + QByteArray::number(QCoreApplication::applicationPid())
                             + " C notebook\n");
        yard.killServer();
        const Job urgent = logging(yard, "urgent", "urgent: true");
        WAIT_UNTIL(yard.job(urgent.id).current().reason.text.contains("used by notebook"));
        QCOMPARE(yard.job(yielding.id).status(), JobStatus::Running);
        yard.setGpuProcesses("0 " + own + " C train\n");
        WAIT_UNTIL(yard.job(yielding.id).attempts.size() == 2);
    }

    void aJobWhoseLimitRunsOutWhileItGivesWayHasFailed()
    {
        Yard yard(Yard::oneGpu);
        must(yard.api().setQueuePolicy({}, {.preemption = true}).wait());
        const Job yielding = yard.start("trap '' TERM; touch up; sleep 1000",
                                        QString(withGpu) + "preemptible: true\ntimeLimit: 2s\nstopGrace: 2s");
        WAIT_UNTIL(QFile::exists(yard.path("up")));
        logging(yard, "urgent", "urgent: true");
        QCOMPARE(yard.waitFor(yielding.id, JobStatus::Failed).attempts.size(), 1);
    }

    void jobsThatAQuotaHoldsBlockNobodyHoweverManyTheyAre()
    {
        Yard yard(Yard::twoGpus);
        yard.add("projects", "name: vision");
        VERIFY_CONTAINS(say(yard, "quota set --project visoin --gpus 1"), "Did you mean “vision”");
        say(yard, "quota set --project vision --gpus 1");
        VERIFY_CONTAINS(refusalOf(yard.trySubmit("{name: a, project: vision, command: x, compute: {gpus: 2}}")),
                        "quota of 1 GPU");
        blocking(yard, "project: vision");
        const Job held =
            yard.start("true", QString(withGpu)
                                   + "project: vision\nsweep: {a: [0,1,2,3,4,5,6,7,8,9,10], b: [0,1,2,3,4,5,6,7,8,9]}");
        QCOMPARE(held.current().reason.text, "Project “vision” would pass its quota of 1 GPU.");
        yard.waitFor(logging(yard, "other").id, JobStatus::Completed);
        VERIFY_CONTAINS(say(yard, "quota list"), "Project “vision” 1 of 1");

        say(yard, "quota set --member * --jobs 1");
        const Job second = yard.start("true");
        VERIFY_CONTAINS(second.current().reason.text, "quota of 1 running job");
        say(yard, "quota delete --member *");
        yard.waitFor(second.id, JobStatus::Completed);
    }

    void timeLimitsHaveADefaultAndAMaximum()
    {
        Yard yard;
        const Job early = yard.run("false", "timeLimit: 9h");
        say(yard, "queue policy --max-time-limit 8h");
        QCOMPARE(yard.run("true").spec.timeLimit, Duration(std::chrono::hours(8)));
        VERIFY_CONTAINS(say(yard, "queue policy --default-time-limit 9h"), "longer than the maximum");
        say(yard, "queue policy --default-time-limit 2h");
        QCOMPARE(yard.run("true").spec.timeLimit, Duration(std::chrono::hours(2)));
        say(yard, "quota set --project default --default-time-limit 1h");
        QCOMPARE(yard.run("true").spec.timeLimit, Duration(std::chrono::hours(1)));
        VERIFY_CONTAINS(refusalOf(yard.trySubmit("name: a\ncommand: x\ntimeLimit: 9h")), "8 h 00 min at most");
        VERIFY_CONTAINS(refusalOf(yard.api().activate(early.id).wait()), "at most");
        say(yard, "queue policy --max-time-limit none");
        must(yard.api().activate(early.id).wait());
    }

    void aGpuThatIsUsedOutsideIsNotHandedOutButADesktopBlocksNone()
    {
        Yard yard(Yard::twoGpus);
        yard.setGpuProcesses("0 4711 C /usr/bin/python3\n1 12 G Xorg\n1 13 C+G /opt/chrome\n");
        QCOMPARE(blocking(yard).current().tasks.first().gpus, QList<int>{1});
        const Job waiting = logging(yard, "a");
        VERIFY_CONTAINS(waiting.current().reason.text, "GPU 0 is used by python3 (pid 4711), outside Trainyard.");
        VERIFY_CONTAINS(say(yard, "nodes"), "used outside normal - python3 (pid 4711)");
        say(yard, "nodes share 0");
        yard.waitFor(waiting.id, JobStatus::Completed);

        say(yard, "nodes restore 0");
        const Job patient = logging(yard, "b");
        WAIT_UNTIL(yard.job(patient.id).current().reason.text.contains("4711"));
        yard.setGpuProcesses({});
        yard.waitFor(patient.id, JobStatus::Completed);
    }

    void aJobThatNeedsAWithdrawnGpuBlocksNobody()
    {
        Yard yard(Yard::twoGpus);
        VERIFY_CONTAINS(say(yard, "nodes withdraw 7"), "has no GPU “7”");
        say(yard, "nodes withdraw 0");
        yard.killServer();
        const Job large = yard.start("true", "compute: {cpus: 0.01, gpus: 2}");
        QCOMPARE(large.current().reason.code, ReasonCode::GpuWithdrawn);
        QCOMPARE(yard.waitFor(logging(yard, "small").id, JobStatus::Completed).current().tasks.first().gpus,
                 QList<int>{1});
        say(yard, "nodes restore 0");
        yard.waitFor(large.id, JobStatus::Completed);
    }

    void aQuotaFollowsItsProject()
    {
        Yard yard;
        const LibraryItem before = yard.add("projects", "name: vision");
        say(yard, "quota set --project vision --jobs 1");
        LibraryItem after = before;
        after.rename("sight");
        must(yard.api().saveItem(after, before.key()).wait());
        QCOMPARE(must(yard.api().quotas().wait()).items.value(0).name, "sight");
        say(yard, "project delete sight");
        QCOMPARE(must(yard.api().quotas().wait()).items.size(), 0);
    }

    void aListSaysThatTheQueueIsPausedAndARefusalCountsEveryJob()
    {
        Yard yard;
        yard.add("projects", "name: vision");
        say(yard, "queue pause");
        yard.start("true", "project: vision\nsweep: {a: [1, 2, 3, 4, 5], b: [1, 2, 3, 4, 5]}");
        VERIFY_CONTAINS(yard.trainctl({"list"}).errors, "The queue is paused");
        VERIFY_CONTAINS(yard.trainctl({"project", "delete", "vision"}).errors, "and 22 more");
    }
};

TY_TEST(QueueTest);

} // namespace ty::test

#include "QueueTest.moc"
