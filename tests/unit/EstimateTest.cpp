#include "models/domain/job/Estimate.h"
#include "app/server/jobs/queue/Estimator.h"
#include "app/server/scheduler/Forecast.h"
#include "models/domain/spec/JobFields.h"
#include "models/presentation/EstimateDetails.h"
#include "tests/support/Testing.h"
#include "tests/unit/Specs.h"

namespace ty::test {

using namespace std::chrono_literals;
using server::likenessOf;

class EstimateTest : public QObject {
    Q_OBJECT

    static Job jobOf(const QByteArray& text) { return {.spec = specOf(text), .attempts = {Attempt{}}}; }
    Time m_at = fromEpochMs(1'000'000'000'000);

private slots:
    void costIsOfAllTasksAndEveryBegunMinute()
    {
        const Job job = jobOf("compute: {pricePerHour: 3, storage: 730GB, storagePrice: 0.6}\ndeployment: collective");
        const Estimate estimate = estimateOf(job, 10min + 1s, m_at);
        QCOMPARE(estimate.cost.value().gpu, 1.1);
        QCOMPARE(estimate.cost.value().storage, 0.22);
        QCOMPARE(estimate.cost.value().total(), 1.32);
    }

    void roundingTakesNoJobOverItsLimit()
    {
        QCOMPARE(estimateOf(jobOf("compute: {pricePerHour: 60}\ncostLimit: 1.5"), {}, m_at).cost.value().total(), 1.5);
    }

    void aPauseIsNoPartOfThePace()
    {
        Pace pace;
        pace.note(0.1, 1000);
        pace.note(0.2, 1110);
        const auto at = [](qint64 seconds) { return fromEpochMs(seconds * 1000); };
        QCOMPARE(pace.end({{at(1005), at(1105)}}), at(1190));
        QCOMPARE(pace.end({{at(1005), at(1105)}, {at(1111), at(1121)}}), at(1200));
    }

    void withoutABasisItIsUnknown()
    {
        const QList<Detail> details =
            estimateDetails(estimateOf(jobOf("compute: {pricePerHour: 3}"), {}, m_at), JobStatus::Queued);
        QCOMPARE(details.size(), 3);
        for (const Detail& detail : details)
            QCOMPARE(detail.value, "unknown");
        QVERIFY(!estimateOf(jobOf("timeLimit: 1h"), {}, m_at).cost);
    }

    void progressComesBeforeEarlierJobsAndLimitsCapBoth()
    {
        Job job = jobOf("timeLimit: 1h");
        QCOMPARE(estimateOf(job, {}, m_at).basis, DurationBasis::TimeLimit);
        QCOMPARE(estimateOf(job, 2h, m_at).durationSeconds, 3600);
        QCOMPARE(estimateOf(job, 20min, m_at).basis, DurationBasis::EarlierJobs);
        job.current() = {.status = JobStatus::Running, .startedAt = m_at - 30min, .runningAt = m_at - 30min};
        QCOMPARE(estimateOf(job, 20min, m_at).basis, DurationBasis::TimeLimit);
        job.progress.endsAt = m_at + 5min;
        QCOMPARE(estimateOf(job, 50min, m_at).durationSeconds, 35 * 60);
    }

    void retriesShareTheLimitsAndActivateRenewsThem()
    {
        Job job = jobOf("timeLimit: 1h\ncostLimit: 4\ncompute: {pricePerHour: 2}");
        job.current() = {
            .status = JobStatus::Failed, .startedAt = m_at, .endedAt = m_at + 30min, .runningAt = m_at + 10min};
        job.attempts << Attempt{.number = 2, .origin = AttemptOrigin::Retry};
        QCOMPARE(Allowance::of(job).running, Duration(40min));
        QCOMPARE(Allowance::of(job).holding, Duration(90min));
        job.current().origin = AttemptOrigin::User;
        QCOMPARE(Allowance::of(job).running, Duration(1h));
    }

    void aLearningRateMakesNoOtherJobButEpochsDo()
    {
        const auto likeness = [](const QByteArray& parameters) {
            return likenessOf(jobOf("command: x\nparameters: " + parameters).spec);
        };
        QCOMPARE(likeness("{lr: 1, epochs: 3}"), likeness("{epochs: 3, lr: 2, seed: 4}"));
        QVERIFY(likeness("{epochs: 3}") != likeness("{epochs: 30}"));
    }

    void theStartFollowsFromTheEndsOfThoseAhead()
    {
        const Machine machine{.total = {8000, GiB, 2}, .gpus = {{0}, {1}}};
        const server::ResourceRequest one{{1000, 0, 1}};
        const server::ResourceRequest both{{1000, 0, 2}};
        const server::SchedulerState state{
            .machine = machine, .allocations = {{one.resources, {0}, 0, m_at + 10min}}, .at = m_at};
        const auto startOfLast = [&state](const QList<server::Waiter>& queue) {
            const std::optional<server::Allocation> start = server::forecast(state, queue).last();
            return start ? std::optional(start->since) : std::nullopt;
        };
        QCOMPARE(startOfLast({{one}}), m_at);
        QCOMPARE(startOfLast({{both, 5min}, {one}}), m_at + 15min);
        QCOMPARE(startOfLast({{both}, {one}}), std::nullopt);
        QCOMPARE(startOfLast({{{.resources = one.resources, .notBefore = m_at + 1min}}}), m_at + 1min);
    }
};

TY_TEST(EstimateTest);

} // namespace ty::test

#include "EstimateTest.moc"
