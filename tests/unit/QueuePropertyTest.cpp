#include "app/server/scheduler/Scheduler.h"
#include "tests/support/Testing.h"

#include <QRandomGenerator>
#include <QSet>

namespace ty::test {

/// Random queues are played to their end, through the real scheduler.
class QueuePropertyTest : public QObject {
    Q_OBJECT

    struct Arrival {
        server::ResourceRequest request;
        Time at;
        Duration takes;
    };
    enum class Order { Scheduled, Strict };

    static server::SchedulerState emptyState(const QStringList& gpus)
    {
        server::SchedulerState state{{.total = {16'000, 64 * GiB, static_cast<int>(gpus.size())}}};
        for (const QString& name : gpus)
            state.machine.gpus << Gpu{static_cast<int>(state.machine.gpus.size()), name};
        return state;
    }

    /// Half of them have a limit, which they reach.
    static QList<Arrival> randomJobs(QRandomGenerator& random)
    {
        QList<Arrival> jobs;
        for (Time at; jobs.size() < 40; at += std::chrono::minutes(random.bounded(12))) {
            const Duration takes = std::chrono::minutes(1 + random.bounded(90));
            const Resources size{qint64{1000} << random.bounded(4), random.bounded(5) * 8 * GiB,
                                 random.bounded(5) / (1 + random.bounded(2))};
            jobs << Arrival{{.resources = size,
                             .project = QString::number(random.bounded(3)),
                             .limit = random.bounded(2) == 0 ? std::optional(takes) : std::nullopt},
                            at,
                            takes};
        }
        return jobs;
    }

    static void checkAllocation(const server::SchedulerState& state)
    {
        Share all;
        QSet<int> gpus;
        for (const server::Allocation& allocation : state.allocations) {
            all.add(allocation.resources);
            gpus.unite({allocation.gpus.begin(), allocation.gpus.end()});
        }
        const Resources& total = state.machine.total;
        bool isSound = all.resources.milliCpus <= total.milliCpus && all.resources.memory <= total.memory
                       && gpus.size() == all.resources.gpus;
        for (const Gpu& gpu : state.machine.gpus)
            isSound &= !gpus.remove(gpu.index) || gpu.isOffered();
        for (const Quota& quota : state.rules.quotas)
            isSound &= state.shareOf(quota).resources.gpus <= quota.gpus && state.shareOf(quota).jobs <= quota.jobs;
        if (!isSound || !gpus.isEmpty())
            throw std::runtime_error("something is over-allocated");
    }

    /// Gives each job's start. In the strict order the scheduler sees only the first waiting job.
    static QMap<qsizetype, Time> play(server::SchedulerState state, const QList<Arrival>& jobs, Order order)
    {
        QMap<qsizetype, Time> starts;
        for (Time next; next != Time::max();) {
            state.at = std::exchange(next, Time::max());
            state.allocations.removeIf(
                [&state](const server::Allocation& allocation) { return allocation.until <= state.at; });
            QList<qsizetype> waiting;
            QList<server::ResourceRequest> requests;
            for (qsizetype i = 0; i < jobs.size(); ++i) {
                if (jobs[i].at > state.at) {
                    next = std::min(next, jobs[i].at);
                } else if (!starts.contains(i) && (order == Order::Scheduled || waiting.isEmpty())) {
                    waiting << i;
                    requests << jobs[i].request;
                }
            }
            for (const server::Decision& decision : server::schedule(state, requests)) {
                const qsizetype index = waiting.takeFirst();
                if (decision.kind != server::Decision::Kind::Start)
                    continue;
                state.allocations.emplace_back(server::Allocation::of(jobs[index].request, decision.gpus, state.at))
                    .until = state.at + jobs[index].takes;
                starts[index] = next = state.at;
            }
            checkAllocation(state);
            for (const server::Allocation& allocation : std::as_const(state.allocations))
                next = std::min(next, allocation.until.value_or(next));
        }
        return starts;
    }

private slots:
    void noJobStartsLaterThanIfNoneCouldPass()
    {
        int passed = 0;
        for (int seed = 0; seed < 300; ++seed) {
            QRandomGenerator random(seed);
            const QList<Arrival> jobs = randomJobs(random);
            const server::SchedulerState state = emptyState({"A", "A", "A", "A"});
            const QMap<qsizetype, Time> starts = play(state, jobs, Order::Scheduled);
            const QMap<qsizetype, Time> strict = play(state, jobs, Order::Strict);
            QCOMPARE(starts.size(), jobs.size());
            for (qsizetype i = 0; i < jobs.size(); ++i) {
                QVERIFY2(starts[i] <= strict[i], qPrintable(QString("seed %1, job %2").arg(seed).arg(i)));
                passed += i > 0 && starts[i] < starts[i - 1] ? 1 : 0;
            }
        }
        QVERIFY2(passed > 300, qPrintable(QString::number(passed)));
    }

    void withQuotasTypesAndEarlyEndsAllStartAndNothingIsGivenTwice()
    {
        for (int seed = 0; seed < 60; ++seed) {
            QRandomGenerator random(seed);
            server::SchedulerState state = emptyState({"A100", "T4", "A100", "T4", "A100", "T4"});
            state.machine.gpus[4].mode = GpuMode::Withdrawn;
            state.rules.quotas = {{.name = "0", .gpus = 4, .jobs = 2}, {.name = "1", .gpus = 4, .jobs = 1}};
            QList<Arrival> jobs = randomJobs(random);
            for (Arrival& job : jobs) {
                job.takes /= 1 + random.bounded(3);
                if (job.request.resources.gpus <= 2)
                    job.request.gpuType = QStringList{"", "a100", "t4"}[random.bounded(3)];
            }
            QCOMPARE(play(state, jobs, Order::Scheduled).size(), jobs.size());
        }
    }
};

TY_TEST(QueuePropertyTest);

} // namespace ty::test

#include "QueuePropertyTest.moc"
