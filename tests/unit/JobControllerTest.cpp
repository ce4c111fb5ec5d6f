#include "app/server/jobs/lifecycle/JobController.h"
#include "tests/support/Testing.h"

#include <QRandomGenerator>
#include <QTemporaryDir>

namespace ty::server {

using namespace std::chrono_literals;
using test::must;

namespace {

/// Runs nothing. It keeps its orders, and sees what the test tells it to.
class FakeEngine : public Engine {
public:
    explicit FakeEngine(const Account& account) : Engine(std::make_unique<ClusterConnection>(ClusterStatus{}, account))
    {
    }

    QList<FieldError> validate(const JobSpec&, const Member&, const Account&) const override { return {}; }
    void ensure(const AttemptOrder& order) override { orders.insert(order.job.id, order.job); }
    void forget(const QString& jobId) override { orders.remove(jobId); }
    std::shared_ptr<const Account> files(const Job&) const override { return nullptr; }
    Result<TaskFolder> exec(const Job&, const TaskKey&) const override { return Error{}; }

    QHash<QString, Job> orders;
};

/// A store and a controller with one job, and a clock that stands still.
struct Rig {
    QTemporaryDir folder;
    Accounts accounts{DataFolder{folder.path()}, {}, false};
    JobFiles files{DataFolder{folder.path()}, &accounts};
    std::unique_ptr<Database> database = std::move(*Database::open(folder.filePath("db")));
    JobStore store{*database};
    JobRepository repository{*database, store, files};
    FakeEngine engine{accounts.own()};
    Time clock = now() + 1h;
    std::optional<JobController> controller;

    explicit Rig(JobSpec spec = {}, EngineKind kind = EngineKind::Local)
    {
        spec.name = "a";
        repository.add({.id = "j-1", .spec = spec, .attempts = {{.queuedAt = clock}}, .engine = kind});
        restartServer();
    }

    void restartServer()
    {
        engine.orders.clear();
        controller.emplace(
            JobController::Parts{*database, store, repository, files, [this](const Job&) { return &engine; },
                                 [](const Job&) { return AttemptInputs{}; }, 5s, [this] { return clock; }});
        controller->listenTo(engine);
        must(database->commit());
    }

    Job job() const { return *repository.find("j-1"); }

    void ask(const JobInput& input)
    {
        controller->apply(job(), input);
        must(database->commit());
    }

    void see(const Seen& what)
    {
        emit engine.observed({"j-1", job().current().number, {}, what});
        must(database->commit());
    }

    static Assignment oneTask() { return {{Task{.name = PlannedTask{}.name()}}}; }
    seen::Tasks running() const
    {
        return {{TaskReport{"j-1", "launch", {{toEpochMs(clock), run::EventType::Started}}}}};
    }

    seen::Tasks ended(int exitCode, run::EndCause cause = run::EndCause::Itself) const
    {
        seen::Tasks tasks = running();
        tasks.reports[0].end = TaskReport::End::Recorded;
        tasks.reports[0].result = {toEpochMs(clock), cause};
        tasks.reports[0].result.exitCode = exitCode;
        return tasks;
    }

    void start()
    {
        ask(command::Start{oneTask()});
        see(running());
    }
};

} // namespace

class JobControllerTest : public QObject {
    Q_OBJECT

private slots:
    void anEngineGetsNoOrderBeforeItIsStored()
    {
        Rig rig;
        rig.controller->apply(rig.job(), command::Start{Rig::oneTask()});
        QVERIFY(rig.engine.orders.isEmpty());
        must(rig.database->commit());
        QCOMPARE(rig.engine.orders.value("j-1").status(), JobStatus::Preparing);
        rig.see(rig.ended(0));
        QCOMPARE(rig.job().status(), JobStatus::Completed);
        QVERIFY(rig.engine.orders.isEmpty());
    }

    void eachRetryWaitsTwiceAsLongUntilNoneIsLeft()
    {
        Rig rig({.backoffLimit = 2});
        for (const Duration delay : {5s, 10s}) {
            rig.start();
            rig.see(rig.ended(1));
            QCOMPARE(rig.job().status(), JobStatus::Queued);
            QVERIFY(rig.job().current().notBefore == rig.clock + delay);
            rig.clock += delay;
        }
        rig.start();
        rig.see(rig.ended(1));
        QCOMPARE(rig.job().status(), JobStatus::Failed);
        QCOMPARE(rig.job().attempts.size(), 3);
    }

    void aRestartKeepsItsResourcesAndAStopThatCameLate()
    {
        Rig rig({.maxRestarts = 1});
        rig.start();
        rig.ask(command::Stop{});
        seen::Tasks failed = rig.ended(1);
        failed.reports[0].result.restarts = true;
        rig.see(failed);
        QCOMPARE(rig.engine.orders.value("j-1").current().origin, AttemptOrigin::Restart);
        QCOMPARE(rig.engine.orders.value("j-1").status(), JobStatus::Stopping);

        emit rig.engine.observed({"j-1", 1, {}, rig.ended(0)}); // Of the attempt before.
        QCOMPARE(rig.job().status(), JobStatus::Stopping);
    }

    void aPreemptedJobReturnsUnlessItWasStoppedMeanwhile()
    {
        Rig rig;
        for (const JobStatus expected : {JobStatus::Queued, JobStatus::Stopped}) {
            rig.start();
            rig.ask(command::Preempt{});
            if (expected == JobStatus::Stopped)
                rig.ask(command::Stop{});
            rig.see(rig.ended(0, run::EndCause::StopRequest));
            QCOMPARE(rig.job().status(), expected);
            QCOMPARE(rig.job().retriesUsed(), 0);
        }
    }

    void aTimeLimitIsNotRetriedEvenWhileTheJobGivesWay()
    {
        for (const run::EndCause cause : {run::EndCause::TimeLimit, run::EndCause::StopRequest}) {
            JobSpec spec{.timeLimit = 1h};
            spec.backoffLimit = 3;
            Rig rig(spec);
            rig.start();
            rig.ask(command::Preempt{});
            seen::Tasks end = rig.ended(0, cause);
            end.reports[0].result.timeMs = toEpochMs(rig.clock + 61min);
            rig.see(end);
            QCOMPARE(rig.job().status(), JobStatus::Failed);
            QCOMPARE(rig.job().current().reason.code, ReasonCode::TimeLimit);
        }
    }

    void aClustersJobIsStaleAfterARestartAndStopsOnlyWhenTheClusterSaysSo()
    {
        Rig rig({.cluster = "hpc"}, EngineKind::Slurm);
        rig.ask(command::HandOver{Rig::oneTask()});
        rig.see(seen::Reachability{false});
        rig.restartServer();
        QVERIFY(rig.engine.orders.value("j-1").stale);
        rig.ask(command::Stop{});
        QCOMPARE(rig.job().status(), JobStatus::Stopping);
        rig.see(seen::NeverStarted{{ReasonCode::StartFailed}});
        QCOMPARE(rig.job().status(), JobStatus::Stopped);
        QVERIFY(!rig.job().stale);
    }

    void podsThatWereTakenBackCannotStartTheirJob()
    {
        Rig rig({.cluster = "k8s"}, EngineKind::Kubernetes);
        rig.ask(command::HandOver{{.tasks = Rig::oneTask().tasks, .schedulerId = "first"}});
        rig.ask(command::TakeBack{});
        emit rig.engine.observed({"j-1", 1, "first", seen::Placed{rig.clock}});
        QCOMPARE(rig.job().status(), JobStatus::Queued);
    }

    void aNewServerTakesUpAStartedJob()
    {
        Rig rig;
        rig.start();
        rig.restartServer();
        QCOMPARE(rig.engine.orders.value("j-1").status(), JobStatus::Running);
        const qsizetype events = rig.store.events("j-1").size();
        rig.see(rig.running());
        QCOMPARE(rig.store.events("j-1").size(), events);
    }

    void inAnyOrderOfInputsTheStatusMachineHoldsAndARepeatChangesNothing()
    {
        const Rig rig({.backoffLimit = 1});
        const auto finish = [&rig](int code) { return command::FinishAttempt{{{"", rig.ended(code).reports[0]}}}; };
        const QList<JobInput> inputs{command::Start{Rig::oneTask()},
                                     command::Stop{},
                                     command::Preempt{},
                                     command::Pause{},
                                     command::Activate{},
                                     finish(0),
                                     finish(1),
                                     Seen(rig.running()),
                                     Seen(seen::NeverStarted{}),
                                     Seen(seen::Waiting{{ReasonCode::Quota}, EventLevel::Info})};
        QRandomGenerator random(1);
        for (int round = 0; round < 100; ++round) {
            Job job = rig.job();
            for (int step = 0; step < 30; ++step) {
                const JobInput& input = inputs[random.bounded(inputs.size())];
                const Transition transition = next(job, input, {rig.clock});
                for (const Effect& one : transition.effects) {
                    const auto* changed = std::get_if<effect::StatusChanged>(&one);
                    QVERIFY(!changed || canMove(changed->from, changed->job.status()));
                }
                QCOMPARE(transition.effects.isEmpty(), transition.job == job);
                job = transition.job;
                QVERIFY(std::ranges::all_of(job.attempts.first(job.attempts.size() - 1), hasEnded, &Attempt::status));
                QVERIFY(next(job, input, {rig.clock}).effects.isEmpty());
            }
        }
    }
};

TY_TEST(JobControllerTest);

} // namespace ty::server

#include "JobControllerTest.moc"
