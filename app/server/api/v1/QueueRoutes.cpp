#include "app/server/api/v1/ClusterDesk.h"
#include "app/server/api/v1/NamedCluster.h"

namespace ty::server {
namespace {

Result<> showQueue(RouteCall& call)
{
    const qint64 limit = call.number("limit", usualQueueLimit, 0, 100'000);
    return call.check() ? deskFor(call).showQueue(call, limit) : call.check();
}

Result<> changeQueue(RouteCall& call, const QString& action, const QString& message,
                     const std::function<void(QueueRules&)>& edit)
{
    if (!checkCluster(call))
        return call.check();
    call.services.rules.change(clusterIn(call), edit);
    call.audit(action, clusterIn(call), message);
    return deskFor(call).showQueue(call, usualQueueLimit);
}

Result<> setQueuePaused(RouteCall& call, bool isPaused)
{
    return changeQueue(call, isPaused ? "queue.pause" : "queue.resume",
                       (isPaused ? Tr::tr("Paused the queue%1.") : Tr::tr("Resumed the queue%1.")).arg(onCluster(call)),
                       [isPaused](QueueRules& rules) { rules.paused = isPaused; });
}

Result<> setQueuePolicy(RouteCall& call)
{
    const Result<DocumentNode> document = parseDocument(call.exchange.request().body);
    const Result<QueuePolicy> policy = document ? readQueuePolicy(*document) : document.error();
    if (!policy)
        return policy.error();
    if (const Result<> allowed = deskFor(call).checkPolicy(*policy); !allowed)
        return allowed;
    return changeQueue(
        call, "queue.policy",
        Tr::tr("Set the queue's rules%1: %2.").arg(onCluster(call), settingsText(writeQueuePolicy(*policy))),
        [&policy](QueueRules& rules) { rules.policy = *policy; });
}

QueueMove moveIn(RouteCall& call)
{
    const QueueMove move{call.choice<QueueStep>("to"), call.text("before"), call.text("after")};
    if (std::ranges::count(std::array{move.to.has_value(), !move.before.isEmpty(), !move.after.isEmpty()}, true) != 1)
        call.refuse("to", Tr::tr("Give one of to, before and after."));
    return move;
}

Result<> moveInClusterQueue(RouteCall& call)
{
    const QueueMove move = moveIn(call);
    if (call.text("job").isEmpty())
        call.refuse("job", Tr::tr("Give the job's id, Trainyard's or Slurm's."));
    return call.check() ? deskFor(call).moveInQueue(call, call.text("job"), move) : call.check();
}

/// An ended job is refused by Trainyard itself, since its cluster's name may now be one of another kind.
const ClusterDesk& deskOfJob(const RouteCall& call)
{
    const std::optional<Job> job = call.services.repository.find(call.id);
    return job && !hasEnded(job->status()) ? ClusterDesk::of(job->engine) : localDesk();
}

Result<> moveJob(RouteCall& call)
{
    const QueueMove move = moveIn(call);
    return call.check() ? deskOfJob(call).moveJob(call, move) : call.check();
}

Result<> setJobUrgent(RouteCall& call, bool isUrgent)
{
    return deskOfJob(call).setUrgent(call, isUrgent);
}

} // namespace

QList<Route> queueRoutes()
{
    return {
        {"GET", "/queue", Needs::Member, {"cluster", "limit"}, showQueue},
        {"POST", "/queue/pause", Needs::Admin, {"cluster"}, [](RouteCall& call) { return setQueuePaused(call, true); }},
        {"POST",
         "/queue/resume",
         Needs::Admin,
         {"cluster"},
         [](RouteCall& call) { return setQueuePaused(call, false); }},
        {"PUT", "/queue/policy", Needs::Admin, {"cluster"}, setQueuePolicy},
        {"POST", "/queue/move", Needs::Work, {"cluster", "job", "to", "before", "after"}, moveInClusterQueue},
        {"POST", "/jobs/{id}/move", Needs::Admin, {"to", "before", "after"}, moveJob},
        {"PUT", "/jobs/{id}/urgent", Needs::Admin, {}, [](RouteCall& call) { return setJobUrgent(call, true); }},
        {"DELETE", "/jobs/{id}/urgent", Needs::Admin, {}, [](RouteCall& call) { return setJobUrgent(call, false); }},
    };
}

} // namespace ty::server
