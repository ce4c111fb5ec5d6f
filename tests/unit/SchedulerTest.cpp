#include "app/server/scheduler/Scheduler.h"
#include "tests/support/Testing.h"

namespace ty::test {

class SchedulerTest : public QObject {
    Q_OBJECT

    using Kind = server::Decision::Kind;
    static server::SchedulerState machine()
    {
        return {{.total = {8000, 32 * GiB, 3},
                 .gpus = {{0, "NVIDIA A100-SXM4-40GB"}, {1, "NVIDIA A10"}, {2, "NVIDIA A100-SXM4-40GB"}}}};
    }

private slots:
    void noGpuIsGivenTwice()
    {
        const auto decisions =
            server::schedule(machine(), {{{1000, 0, 1}, "a10"}, {{1000, 0, 2}, "a100"}, {{1000, 0, 1}}});
        QCOMPARE(decisions[0].gpus, QList<int>{1});
        QCOMPARE(decisions[1].gpus, (QList<int>{0, 2}));
        QCOMPARE(decisions[2].told().text, "Next in line: needs 1 GPU, and none is free.");
    }

    void aSmallJobPassesOnlyOnWhatTheNextJobWillNotNeed()
    {
        server::SchedulerState busy = machine();
        busy.allocations << server::Allocation{{1000, 0, 1}, {0}};
        const auto decisions = server::schedule(busy, {{{4000, 0, 3}}, {{1000, 0, 1}}, {{4000}}, {{1000}}});
        QCOMPARE(decisions[0].told().text, "Next in line: needs 3 GPUs, and 2 are free.");
        QCOMPARE(decisions[1].reason.code, ReasonCode::WaitingInQueue);
        QCOMPARE(decisions[2].kind, Kind::Start);
        QCOMPARE(decisions[3].kind, Kind::Wait);
    }

    void nothingIsHeldForAJobThatWaitsForAnOutsideProcess()
    {
        server::SchedulerState busy = machine();
        busy.machine.gpus[0].outsiders << GpuProcess{};
        const auto decisions = server::schedule(busy, {{{1000, 0, 3}}, {{1000, 0, 2}}});
        QCOMPARE(decisions[0].reason.code, ReasonCode::WaitingForResources);
        QCOMPARE(decisions[1].gpus, (QList<int>{1, 2}));
    }

    void aJobWithoutALimitLeavesNoGapToFill()
    {
        using namespace std::chrono_literals;
        server::SchedulerState busy = machine();
        busy.allocations << server::Allocation{.resources = {1000, 0, 1}, .gpus = {0}, .until = busy.at + 5h};
        const QList<server::ResourceRequest> queue{{{1000, 0, 3}},
                                                   {.resources = {1000, 0, 1}, .limit = 1h, .grace = 1min}};
        QCOMPARE(server::schedule(busy, queue)[1].kind, Kind::Wait);
        busy.allocations[0].limit = busy.at + 1h;
        QCOMPARE(server::schedule(busy, queue)[1].kind, Kind::Wait);
        busy.allocations[0].limit = busy.at + 61min;
        QCOMPARE(server::schedule(busy, queue)[1].kind, Kind::Start);
    }

    void aLongLineForTheGpusLeavesTheOtherCpusAndTypesFree()
    {
        server::SchedulerState busy = machine();
        busy.allocations << server::Allocation{{2000, 0, 2}, {0, 2}};
        const auto decisions = server::schedule(busy, QList<server::ResourceRequest>(50, {{1000, 0, 1}, "a100"})
                                                          + QList<server::ResourceRequest>{{{3000}}, {{1000, 0, 1}}});
        QCOMPARE(decisions[50].kind, Kind::Start);
        QCOMPARE(decisions[51].gpus, QList<int>{1});
    }

    void preemptionStopsNoMoreThanItNeedsAndNothingInVain()
    {
        server::SchedulerState busy = machine();
        busy.rules.policy.preemption = true;
        for (int i = 0; i < 3; ++i)
            busy.allocations << server::Allocation{.resources = {1000, 0, 1},
                                                   .gpus = {i},
                                                   .since = fromEpochMs(i),
                                                   .job = QString::number(i),
                                                   .yields = i > 0};
        const auto victims = [&busy](int gpus, bool urgent) {
            return server::schedule(busy, {{.resources = {1000, 0, gpus}, .urgent = urgent}})[0].victims.join(' ');
        };
        QCOMPARE(victims(1, true), "2");
        QCOMPARE(victims(2, true), "1 2");
        QCOMPARE(victims(3, true), "");
        QCOMPARE(victims(1, false), "");
        busy.allocations[0].isLeaving = true;
        QCOMPARE(victims(1, true), "");
        busy.allocations.removeFirst();
        busy.rules.quotas << Quota{.name = everyone, .jobs = 2};
        QCOMPARE(victims(1, true), "2");
    }

    void memoryAndPartsOfCpusAddUp()
    {
        const auto decisions = server::schedule(machine(), {{{7500, 30 * GiB}}, {{500, 2 * GiB}}, {{1, 0}}});
        QCOMPARE(decisions[1].kind, Kind::Start);
        QCOMPARE(decisions[2].kind, Kind::Wait);
        VERIFY_CONTAINS(server::schedule(machine(), {{{1000, 30 * GiB}}, {{1000, 4 * GiB}}})[1].told().text,
                        "needs 4 GiB of memory, and 2 GiB is free");
    }

    void aJobThatNoLongerFitsFailsUnlessTheDriverMayRecover()
    {
        server::SchedulerState bare{{.total = {8000, GiB, 0}}};
        QCOMPARE(server::schedule(bare, {{{1000, 0, 1}}})[0].kind, Kind::Fail);
        bare.machine.gpuProblem = "nvidia-smi does not answer.";
        const auto decisions = server::schedule(bare, {{{8000, 0, 1}}, {{8000}}});
        QCOMPARE(decisions[0].kind, Kind::Wait);
        QCOMPARE(decisions[1].kind, Kind::Start);
    }
};

TY_TEST(SchedulerTest);

} // namespace ty::test

#include "SchedulerTest.moc"
