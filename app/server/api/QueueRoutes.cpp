#include "app/server/api/NamedCluster.h"
#include "app/server/engines/kubernetes/KubeSite.h"
#include "models/domain/Background.h"

namespace ty::server {
namespace {

/// A member who may not work has no connection, and so is told nothing of the nodes.
Queue podQueue(const RouteCall& call, qsizetype limit)
{
    const Result<Site*> site = call.site(clusterIn(call));
    Queue queue = call.services.queue.viewOf(
        site ? (*site)->status() : ClusterStatus{.cluster = clusterIn(call), .engine = EngineKind::Kubernetes}, limit);
    queue.hideFrom(call.member);
    if (site && (*site)->status().hasFiles() && !(*site)->status().nodes.isEmpty())
        qobject_cast<KubeSite*>(*site)->refreshNodes(*site, [](const Result<>&) {}); // For the next look.
    return queue;
}

void respondWithQueue(const RouteCall& call, qsizetype limit = 1000)
{
    if (namesKubernetes(call)) {
        call.respondWhenStored(http::Response::json(podQueue(call, limit)));
        return;
    }
    call.services.database.afterCommit(&call.exchange, [call, limit](const Result<>& saved) {
        if (!saved) {
            call.settle(saved);
            return;
        }
        call.respondFromPool([view = call.services.queue.view(limit), reader = call.member](const Cancelled&) {
            Queue queue = view();
            queue.hideFrom(reader);
            return http::Response::json(queue);
        });
    });
}

void auditSlurmMove(const RouteCall& call, const QString& cluster, const QString& id, const QueueMove& move,
                    bool setsUrgency)
{
    const std::optional<Job> job = call.services.ledger.find(id);
    const QString deed = !setsUrgency ? Tr::tr("Moved the job %1 in the queue of %2.")
                         : move.to    ? Tr::tr("Made the job %1 urgent on %2.")
                                      : Tr::tr("Made the job %1 normal on %2.");
    call.audit("job.move", id, deed.arg(job ? inQuotes(job->spec.name) : id, cluster));
}

/// As the caller's own account, so Slurm decides what is allowed.
Result<> moveOnSlurm(const RouteCall& call, const QString& cluster, const QString& job, const QueueMove& move,
                     bool followsUrgent, const std::function<http::Response(const SlurmQueue&)>& shape)
{
    return call.whenConnected(call.site(cluster), [=](const Site& site) {
        SlurmQueue& queue = call.services.clusters.queueAt(site);
        return queue.move(call.member, job, move, followsUrgent, &call.exchange, [=, &queue](const Result<>& moved) {
            if (moved) {
                auditSlurmMove(call, cluster, job, move, followsUrgent);
                call.respondWhenStored(shape(queue));
            }
            call.settle(moved);
        });
    });
}

Result<> showQueue(RouteCall& call)
{
    const qint64 limit = call.number("limit", 1000, 0, 100'000);
    if (namesSlurm(call))
        return respondFromSlurm(call, [call, limit](const SlurmQueue& queue) {
            return http::Response::json(queue.queue(call.member, limit));
        });
    if (checkCluster(call))
        respondWithQueue(call, limit);
    return call.check();
}

Result<> changeQueue(RouteCall& call, const QString& action, const QString& message,
                     const std::function<void(QueueRules&)>& edit)
{
    if (!checkCluster(call))
        return call.check();
    call.services.rules.change(clusterIn(call), edit);
    call.audit(action, clusterIn(call), message);
    respondWithQueue(call);
    return {};
}

Result<> setQueuePaused(RouteCall& call, bool isPaused)
{
    return changeQueue(call, isPaused ? "queue.pause" : "queue.resume",
                       (isPaused ? Tr::tr("Paused the queue%1.") : Tr::tr("Resumed the queue%1.")).arg(onCluster(call)),
                       [isPaused](QueueRules& rules) { rules.paused = isPaused; });
}

Result<> setQueuePolicy(RouteCall& call)
{
    const Result<Node> document = parseDocument(call.exchange.request().body);
    const Result<QueuePolicy> policy = document ? readQueuePolicy(*document) : document.error();
    if (!policy)
        return policy.error();
    if (policy->preemption && namesKubernetes(call))
        return Error::at(
            {{"preemption", Tr::tr("Kubernetes preempts by itself. Give the urgent job a priority class.")}});
    return changeQueue(
        call, "queue.policy",
        Tr::tr("Set the queue's rules%1: %2.").arg(onCluster(call), settingsText(writeQueuePolicy(*policy))),
        [&policy](QueueRules& rules) { rules.policy = *policy; });
}

Result<> respondWhenMoved(const RouteCall& call, const QString& action, const Result<Job>& job)
{
    if (!job)
        return job.error();
    const QList<Job>& waiting = call.services.ledger.waiting(job->spec.cluster);
    const qsizetype place = std::ranges::find(waiting, job->id, &Job::id) - waiting.begin();
    const QString where = place == waiting.size() ? Tr::tr("It started.")
                                                  : (job->spec.isUrgent() ? Tr::tr("It is urgent, at place %1.")
                                                                          : Tr::tr("It is normal, at place %1."))
                                                        .arg(place + 1);
    call.audit(action, *job, Tr::tr("Moved %1.") + ' ' + where);
    call.respondWhenStored(http::Response::json(*job));
    return {};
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
    if (!call.check())
        return call.check();
    if (namesKubernetes(call)) {
        const Result<Job> moved = call.member.isAdmin()
                                      ? call.services.queue.move(call.text("job"), move, call.caller.member)
                                      : Error{ErrorCode::Forbidden, Tr::tr("Only an admin can reorder this queue.")};
        if (!moved)
            return moved.error();
        call.audit("job.move", *moved, Tr::tr("Moved %1."));
        respondWithQueue(call);
        return {};
    }
    return moveOnSlurm(call, call.text("cluster"), call.text("job"), move, false, [call](const SlurmQueue& queue) {
        return http::Response::json(queue.queue(call.member, 1000));
    });
}

/// `isUrgent` is kept with the job if the move works, for its later attempts.
Result<> moveJobOnSlurm(const RouteCall& call, const Job& job, const QueueMove& move, std::optional<bool> isUrgent = {})
{
    return moveOnSlurm(call, job.spec.cluster, job.id, move, isUrgent.has_value(),
                       [call, job, isUrgent](const SlurmQueue&) {
                           std::optional<Job> latest = call.services.ledger.find(job.id);
                           if (latest && isUrgent && std::exchange(latest->spec.urgent, isUrgent) != isUrgent)
                               call.services.ledger.save(*latest);
                           return http::Response::json(latest.value_or(job));
                       });
}

Result<> moveJob(RouteCall& call)
{
    const QueueMove move = moveIn(call);
    if (const std::optional<Job> job = call.services.ledger.find(call.id);
        job && job->engine == EngineKind::Slurm && call.check())
        return moveJobOnSlurm(call, *job, move);
    return call.check()
               ? respondWhenMoved(call, "job.move", call.services.queue.move(call.id, move, call.caller.member))
               : call.check();
}

Result<> setJobUrgent(RouteCall& call, bool isUrgent)
{
    // A move to before itself leaves a job where it is.
    if (const std::optional<Job> job = call.services.ledger.find(call.id); job && job->engine == EngineKind::Slurm)
        return moveJobOnSlurm(call, *job, isUrgent ? QueueMove{QueueStep::Top} : QueueMove{.before = job->id},
                              isUrgent);
    return respondWhenMoved(call, isUrgent ? "job.urgent" : "job.normal",
                            call.services.queue.setUrgent(call.id, isUrgent, call.caller.member));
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
