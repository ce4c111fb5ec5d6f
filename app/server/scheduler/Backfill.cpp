#include "app/server/scheduler/Backfill.h"

#include <set>

namespace ty::server {
namespace {

/// With more different sums than this, the search gives up, and the job waits its turn.
constexpr size_t mostSums = 2000;

/// What a set of jobs needs together.
struct Sum {
    qint64 milliCpus = 0;
    qint64 memory = 0;
    qint64 gpus = 0;

    static Sum of(const Resources& resources) { return {resources.milliCpus, resources.memory, resources.gpus}; }
    Sum operator+(const Sum& other) const
    {
        return {milliCpus + other.milliCpus, memory + other.memory, gpus + other.gpus};
    }
    bool fits(const Sum& room) const
    {
        return milliCpus <= room.milliCpus && memory <= room.memory && gpus <= room.gpus;
    }
    auto operator<=>(const Sum&) const = default;
};

/// `waiting` comes first, so that each sum has a waiting job in it.
bool allSumsLeaveRoom(const QList<Sum>& waiting, const QList<Sum>& running, const Sum& own, const Sum& room)
{
    std::set<Sum> sums;
    for (qsizetype i = 0; const Sum& job : waiting + running) {
        std::vector<Sum> earlier(sums.begin(), sums.end());
        if (i++ < waiting.size())
            earlier.emplace_back();
        for (const Sum& before : earlier) {
            const Sum sum = before + job;
            if (sum.fits(room) && sums.insert(sum).second && (!(sum + own).fits(room) || sums.size() > mostSums))
                return false;
        }
    }
    return true;
}

bool leavesQuotas(const SchedulerState& state, const QList<ResourceRequest>& ahead, const ResourceRequest& request)
{
    return std::ranges::none_of(state.rules.quotasOf(request.project, request.member), [&](const Quota& quota) {
        Share share = state.shareOf(quota);
        const int running = share.jobs;
        for (const ResourceRequest& other : ahead) {
            if (quota.covers(other.project, other.member))
                share.add(other.resources);
        }
        const bool isShared = share.jobs > running;
        share.add(request.resources);
        return isShared && quota.passedBy(share);
    });
}

} // namespace

Time dueTime(SchedulerState state, const ResourceRequest& first)
{
    for (Gpu& gpu : state.machine.gpus)
        gpu.outsiders.clear();
    const bool preempts = first.urgent && state.rules.policy.preemption;
    const auto endOf = [&state, preempts](const Allocation& allocation) {
        return allocation.isLeaving || (preempts && allocation.yields)
                   ? state.at
                   : std::max(state.at, allocation.limit.value_or(state.at));
    };
    std::ranges::sort(state.allocations, std::greater(), endOf);
    Time due = state.at;
    while (!state.allocations.isEmpty() && state.shortfall(first))
        due = endOf(state.allocations.takeLast());
    return due;
}

bool leavesRoom(const SchedulerState& state, const QList<ResourceRequest>& ahead, const ResourceRequest& request,
                const QList<int>& gpus)
{
    if ((request.port != 0 && std::ranges::count(ahead, request.port, &ResourceRequest::port) > 0)
        || !leavesQuotas(state, ahead, request))
        return false;

    Sum room{state.machine.total.milliCpus, state.machine.total.memory, 0};
    QList<Sum> running;
    QList<int> withdrawn;
    bool takesWanted = false;
    bool areChoosy = false;
    for (const Gpu& gpu : state.machine.gpus) {
        if (gpu.mode == GpuMode::Withdrawn) {
            withdrawn << gpu.index;
            continue;
        }
        ++room.gpus;
        if (!gpu.isOffered())
            running << Sum{.gpus = 1};
        for (const ResourceRequest& other : gpus.isEmpty() ? QList<ResourceRequest>() : ahead) {
            takesWanted |= gpus.contains(gpu.index) && other.canUse(gpu);
            areChoosy |= !other.byTask.isEmpty() || (other.resources.gpus > 0 && !other.canUse(gpu));
        }
    }
    if (takesWanted && areChoosy) // Counting GPUs proves nothing where they are not alike.
        return false;

    for (const Allocation& allocation : state.allocations)
        running << Sum{
            allocation.resources.milliCpus, allocation.resources.memory,
            std::ranges::count_if(allocation.gpus, [&withdrawn](int gpu) { return !withdrawn.contains(gpu); })};
    QList<Sum> waiting;
    for (const ResourceRequest& other : ahead)
        waiting << Sum::of(other.resources);
    Sum own = Sum::of(request.resources);
    own.gpus = takesWanted ? own.gpus : 0;

    Sum all = own;
    for (const Sum& job : waiting + running)
        all = all + job;
    const bool isPlenty = (own.milliCpus == 0 || all.milliCpus <= room.milliCpus)
                          && (own.memory == 0 || all.memory <= room.memory) && (own.gpus == 0 || all.gpus <= room.gpus);
    return isPlenty || allSumsLeaveRoom(waiting, running, own, room);
}

} // namespace ty::server
