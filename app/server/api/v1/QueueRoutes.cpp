#include "app/server/api/v1/NamedCluster.h"
#include "app/server/jobs/queue/ClusterQueues.h"

namespace ty::server {
namespace {

constexpr qsizetype usualQueueLimit = 1000;

Handled showQueue(RouteCall& call, ClusterQueues& queues)
{
    const qint64 limit = call.number("limit", usualQueueLimit, 0, 100'000);
    CO_TRY(capabilitiesIn(call).placesJobs ? checkCluster(call) : call.check());
    const Queue queue = CO_TRY(co_await queues.view(call.owner(), call.member, clusterIn(call), limit));
    call.respondFromPool([queue] { return http::Response::json(queue); });
    co_return {};
}

template <bool isPaused>
Handled setQueuePaused(RouteCall& call, ClusterQueues& queues, QueuePolicyStore& policies)
{
    CO_TRY(checkCluster(call));
    policies.change(clusterIn(call), [](QueueRules& changed) { changed.paused = isPaused; });
    const QString message = isPaused ? Tr::tr("Paused the queue%1.") : Tr::tr("Resumed the queue%1.");
    call.audit(isPaused ? "queue.pause" : "queue.resume", clusterIn(call), message.arg(onCluster(call)));
    co_return co_await showQueue(call, queues);
}

Handled setQueuePolicy(RouteCall& call, ClusterQueues& queues, QueuePolicyStore& policies)
{
    const QueuePolicy policy = CO_TRY(parseDocument(call.body()).and_then(readQueuePolicy));
    CO_TRY(checkCluster(call));
    if (const Capabilities& cluster = capabilitiesIn(call); policy.preemption && !cluster.placesJobs)
        co_return Error::at(
            {{"preemption",
              Tr::tr("%1 preempts by itself. Give the urgent job a priority class.").arg(cluster.title)}});
    policies.change(clusterIn(call), [&policy](QueueRules& changed) { changed.policy = policy; });
    call.audit("queue.policy", clusterIn(call),
               Tr::tr("Set the queue's rules%1: %2.").arg(onCluster(call), settingsText(writeQueuePolicy(policy))));
    co_return co_await showQueue(call, queues);
}

QueueMove moveIn(RouteCall& call)
{
    const QueueMove move{call.choice<QueueStep>("to"), call.text("before"), call.text("after")};
    if (std::ranges::count(std::array{move.to.has_value(), !move.before.isEmpty(), !move.after.isEmpty()}, true) != 1)
        call.refuse("to", Tr::tr("Give one of to, before and after."));
    return move;
}

/// For a cluster that keeps its own order.
Handled moveOnCluster(RouteCall& call, ClusterQueues::Move move, ClusterQueues& queues, JobRepository& repository)
{
    CO_TRY(co_await queues.move(call.member, move).on(call.owner()));
    QString message = Tr::tr("Moved the job %1 in the queue of %2.");
    if (move.isUrgent)
        message = *move.isUrgent ? Tr::tr("Made the job %1 urgent on %2.") : Tr::tr("Made the job %1 normal on %2.");
    const std::optional<Job> job = repository.find(move.job);
    call.audit("job.move", move.job, message.arg(job ? inQuotes(job->spec.name) : move.job, move.cluster));
    co_return {};
}

Handled moveInClusterQueue(RouteCall& call, EngineRegistry& engines, QueueService& ownQueue, ClusterQueues& queues,
                           JobRepository& repository)
{
    const QueueMove move = moveIn(call);
    if (call.text("job").isEmpty())
        call.refuse("job", Tr::tr("Give the job's id, Trainyard's or Slurm's."));
    CO_TRY(call.check());
    const Engine* engine = CO_TRY(engines.clusterFor(call.member, call.text("cluster")));
    if (engine->capabilities().ownsQueue) {
        CO_TRY(co_await moveOnCluster(call, {call.text("cluster"), call.text("job"), move}, queues, repository));
    } else if (call.member.isAdmin()) {
        const Job moved = CO_TRY(ownQueue.move(call.text("job"), move, call.caller.member));
        call.audit("job.move", moved, Tr::tr("Moved %1."));
    } else {
        co_return Error{ErrorCode::Forbidden, Tr::tr("Only an admin can reorder this queue.")};
    }
    co_return co_await showQueue(call, queues);
}

QString placeText(const Job& job, const QList<Job>& waiting)
{
    const qsizetype place = std::ranges::find(waiting, job.id, &Job::id) - waiting.begin();
    if (place == waiting.size())
        return Tr::tr("It started.");
    return (job.spec.isUrgent() ? Tr::tr("It is urgent, at place %1.") : Tr::tr("It is normal, at place %1."))
        .arg(place + 1);
}

/// With `isUrgent`, only a cluster that keeps its own order goes by `move`.
Async<Answer> reorderJob(RouteCall& call, QueueMove move, std::optional<bool> isUrgent, QueueService& ownQueue,
                         ClusterQueues& queues, JobRepository& repository)
{
    CO_TRY(call.check());
    // An ended job is refused by Trainyard itself, since its cluster's name may now be one of another kind.
    if (const std::optional<Job> job = repository.find(call.id);
        job && !hasEnded(job->status()) && job->capabilities().ownsQueue) {
        CO_TRY(co_await moveOnCluster(call, {job->spec.cluster, job->id, move, isUrgent}, queues, repository));
        co_return http::Response::json(repository.find(call.id).value_or(*job));
    }
    const Job job = CO_TRY(isUrgent ? ownQueue.setUrgent(call.id, *isUrgent, call.caller.member)
                                    : ownQueue.move(call.id, move, call.caller.member));
    QString action = "job.move";
    if (isUrgent)
        action = *isUrgent ? "job.urgent" : "job.normal";
    call.audit(action, job, Tr::tr("Moved %1.") + ' ' + placeText(job, repository.waiting(job.spec.cluster)));
    co_return http::Response::json(job);
}

Async<Answer> moveJob(RouteCall& call, QueueService& ownQueue, ClusterQueues& queues, JobRepository& repository)
{
    return reorderJob(call, moveIn(call), std::nullopt, ownQueue, queues, repository);
}

template <bool isUrgent>
Async<Answer> setJobUrgent(RouteCall& call, QueueService& ownQueue, ClusterQueues& queues, JobRepository& repository)
{
    // A move to before itself leaves a job where it is.
    return reorderJob(call, isUrgent ? QueueMove{QueueStep::Top} : QueueMove{.before = call.id}, isUrgent, ownQueue,
                      queues, repository);
}

} // namespace

QList<Route> queueRoutes()
{
    return {
        {"GET", "/queue", Needs::Member, {"cluster", "limit"}, showQueue},
        {"POST", "/queue/pause", Needs::Admin, {"cluster"}, setQueuePaused<true>},
        {"POST", "/queue/resume", Needs::Admin, {"cluster"}, setQueuePaused<false>},
        {"PUT", "/queue/policy", Needs::Admin, {"cluster"}, setQueuePolicy},
        {"POST", "/queue/move", Needs::Work, {"cluster", "job", "to", "before", "after"}, moveInClusterQueue},
        {"POST", "/jobs/{id}/move", Needs::Admin, {"to", "before", "after"}, moveJob},
        {"PUT", "/jobs/{id}/urgent", Needs::Admin, {}, setJobUrgent<true>},
        {"DELETE", "/jobs/{id}/urgent", Needs::Admin, {}, setJobUrgent<false>},
    };
}

} // namespace ty::server
