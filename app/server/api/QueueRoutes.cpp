#include "app/server/api/Route.h"
#include "app/server/clusters/NodeReports.h"
#include "app/server/engines/kubernetes/KubeSite.h"
#include "models/domain/Background.h"

namespace ty::server {
namespace {

bool namesSlurm(const RouteCall& call)
{
    return call.services.sites.engineOf(call.text("cluster")) == EngineKind::Slurm;
}

bool namesKubernetes(const RouteCall& call)
{
    return call.services.sites.engineOf(call.text("cluster")) == EngineKind::Kubernetes;
}

/// Of the clusters whose queue is Trainyard's, as the library spells it.
QString clusterIn(const RouteCall& call)
{
    return namesKubernetes(call)
               ? call.services.library.library().find(LibraryKind::Cluster, call.text("cluster"))->name
               : localCluster;
}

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

/// Also gives what is wrong with the other parameters that have been read.
Result<> checkCluster(RouteCall& call)
{
    const QString name = call.text("cluster");
    if (namesSlurm(call))
        call.refuse("cluster", Tr::tr("On %1, Slurm does the scheduling, and its own admins set its rules.").arg(name));
    else if (!name.isEmpty() && name != localCluster && !namesKubernetes(call))
        call.refuse("cluster", Tr::tr("There is no cluster named %1.").arg(inQuotes(name))
                                   + suggestion(name, QStringList(localCluster) + call.services.sites.clusters()));
    return call.check();
}

QString settingsText(const Node& settings)
{
    QStringList parts;
    for (const Node& setting : settings.children)
        parts << setting.key + ' ' + setting.text;
    return parts.isEmpty() ? Tr::tr("none") : parts.join(", ");
}

void respondWithQueue(const RouteCall& call, qsizetype limit = 1000)
{
    if (namesKubernetes(call)) {
        call.respondWhenStored(http::Response::json(podQueue(call, limit)));
        return;
    }
    call.services.database.afterCommit(&call.exchange, [call, limit](const Result<>& saved) {
        if (!saved) {
            call.exchange.respond(http::Response::problem(saved.error()));
            return;
        }
        inBackground(
            &call.exchange,
            [view = call.services.queue.view(limit), reader = call.member](const Cancelled&) {
                Queue queue = view();
                queue.hideFrom(reader);
                return http::Response::json(queue);
            },
            [call](const http::Response& response) { call.exchange.respond(response); });
    });
}

/// Answers with what `shape` makes of the queue of the cluster that the call names.
Result<> respondFromSlurm(const RouteCall& call, const std::function<http::Response(const ClusterQueue&)>& shape)
{
    return call.whenConnected(call.check() ? call.site(call.text("cluster")) : call.check().error(),
                              [call, shape](const Site& site) {
                                  ClusterQueue& queue = call.services.clusters.queueAt(site);
                                  queue.refresh(&call.exchange, [call, shape, &queue](const Result<>& fresh) {
                                      fresh ? call.exchange.respond(shape(queue)) : call.settle(fresh);
                                  });
                                  return Result<>();
                              });
}

/// As the caller's own account, so Slurm decides what is allowed.
Result<> moveOnSlurm(const RouteCall& call, const QString& cluster, const QString& job, const QueueMove& move,
                     bool followsUrgent, const std::function<http::Response(const ClusterQueue&)>& shape)
{
    return call.whenConnected(call.site(cluster), [=](const Site& site) {
        ClusterQueue& queue = call.services.clusters.queueAt(site);
        return queue.move(call.member, job, move, followsUrgent, &call.exchange,
                          [call, cluster, job, shape, &queue](const Result<>& moved) {
                              if (moved) {
                                  call.audit("job.move", job,
                                             Tr::tr("Moved the job %1 in the queue of %2.").arg(job, cluster));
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
        return respondFromSlurm(call, [call, limit](const ClusterQueue& queue) {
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
                       isPaused ? Tr::tr("Paused the queue.") : Tr::tr("Resumed the queue."),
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
    return changeQueue(call, "queue.policy",
                       Tr::tr("Set the queue's rules: %1.").arg(settingsText(writeQueuePolicy(*policy))),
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

Result<> moveInSlurmQueue(RouteCall& call)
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
    return moveOnSlurm(call, call.text("cluster"), call.text("job"), move, false, [call](const ClusterQueue& queue) {
        return http::Response::json(queue.queue(call.member, 1000));
    });
}

/// `isUrgent` is kept with the job if the move works, for its later attempts.
Result<> moveJobOnSlurm(const RouteCall& call, const Job& job, const QueueMove& move, std::optional<bool> isUrgent = {})
{
    return moveOnSlurm(call, job.spec.cluster, job.id, move, isUrgent.has_value(),
                       [call, job, isUrgent](const ClusterQueue&) {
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

Result<> listQuotas(RouteCall& call)
{
    Page<Quota> page{call.services.queue.quotas(clusterIn(call))};
    page.items.removeIf([&member = call.member](const Quota& quota) {
        const bool concerns = quota.scope == QuotaScope::Project ? member.sees(quota.name) : quota.name == member.name;
        return !concerns && quota.name != everyone && !member.isAdmin();
    });
    if (checkCluster(call))
        call.exchange.respond(http::Response::json(page));
    return call.check();
}

/// A quota for a name that is mistyped would bind nobody, and nobody would notice.
Result<> checkQuotaName(const RouteCall& call, QuotaScope scope)
{
    QStringList names{everyone};
    for (const Member& member : scope == QuotaScope::Member ? call.services.members.list() : QList<Member>())
        names << member.name;
    for (const LibraryItem& item : call.services.library.library().items) {
        if (scope == QuotaScope::Project && item.kind == LibraryKind::Project)
            names << item.name;
    }
    if (names.contains(call.id))
        return {};
    const QString what =
        scope == QuotaScope::Project ? Tr::tr("There is no project named %1.") : Tr::tr("There is no member named %1.");
    return Error{ErrorCode::NotFound, what.arg(inQuotes(call.id)) + suggestion(call.id, names)};
}

auto isQuotaOf(QuotaScope scope, const QString& name)
{
    return [=](const Quota& quota) { return quota.scope == scope && quota.name == name; };
}

Result<> setQuota(RouteCall& call, QuotaScope scope)
{
    const Result<> named = checkCluster(call) ? checkQuotaName(call, scope) : call.check();
    const Result<Node> document = named ? parseDocument(call.exchange.request().body) : named.error();
    Result<Quota> quota = document ? readQuota(*document) : document.error();
    if (!quota)
        return quota.error();
    std::tie(quota->scope, quota->name) = std::pair(scope, call.id);
    call.services.rules.change(clusterIn(call), [&](QueueRules& rules) {
        rules.quotas.removeIf(isQuotaOf(scope, call.id));
        rules.quotas << *quota;
    });
    call.audit("quota.set", keyOf(scope) + '/' + call.id,
               Tr::tr("%1 has the quota %2.").arg(quota->subject(), settingsText(writeQuota(*quota))));
    call.respondWhenStored(http::Response::json(*quota));
    return {};
}

Result<> removeQuota(RouteCall& call, QuotaScope scope)
{
    if (!checkCluster(call))
        return call.check();
    if (std::ranges::none_of(call.services.rules.rules(clusterIn(call)).quotas, isQuotaOf(scope, call.id)))
        return Error{ErrorCode::NotFound, Tr::tr("%1 has no quota.").arg(Quota{scope, call.id}.subject())};
    call.services.rules.change(clusterIn(call),
                               [&](QueueRules& rules) { rules.quotas.removeIf(isQuotaOf(scope, call.id)); });
    call.audit("quota.delete", keyOf(scope) + '/' + call.id,
               Tr::tr("%1 has no quota now.").arg(Quota{scope, call.id}.subject()));
    call.respondWhenStored(http::Response{204});
    return {};
}

Result<> listNodes(RouteCall& call)
{
    const auto reports = [call] {
        const Site* site = *call.site(call.text("cluster"));
        return http::Response::json(
            Page<NodeReport>{nodeReportsOf(site->status(), call.services.ledger.onClusters(), call.member)});
    };
    if (namesSlurm(call))
        return respondFromSlurm(call, [reports](const ClusterQueue&) { return reports(); });
    if (namesKubernetes(call))
        return call.whenConnected(call.site(call.text("cluster")), [call, reports](Site& site) {
            qobject_cast<KubeSite*>(&site)->refreshNodes(&call.exchange, [call, reports](const Result<>& fresh) {
                fresh&& namesKubernetes(call) ? call.exchange.respond(reports())
                                              : call.settle(fresh ? Error{ErrorCode::NotFound} : fresh);
            });
            return Result<>();
        });
    if (checkCluster(call))
        call.services.dispatcher.afterLookingAtGpus(&call.exchange, [call] {
            NodeReport node = call.services.queue.node();
            node.hideFrom(call.member);
            call.exchange.respond(http::Response::json(Page<NodeReport>{{node}}));
        });
    return call.check();
}

Result<> setGpuMode(RouteCall& call)
{
    const Machine machine = call.services.dispatcher.machine();
    const auto gpu =
        std::ranges::find(machine.gpus, call.innerId, [](const Gpu& g) { return QString::number(g.index); });
    if (call.id != machine.name || namesKubernetes(call))
        return Error{ErrorCode::NotFound,
                     Tr::tr("There is no node named %1.").arg(inQuotes(call.id)) + suggestion(call.id, {machine.name})};
    if (gpu == machine.gpus.end())
        return Error{ErrorCode::NotFound,
                     Tr::tr("The node %1 has no GPU %2.").arg(inQuotes(call.id), inQuotes(call.innerId))};
    const Result<Node> document =
        checkCluster(call) ? parseDocument(call.exchange.request().body) : call.check().error();
    if (!document)
        return document.error();
    const std::optional<GpuMode> mode = fromKey<GpuMode>(document->value("mode").text);
    if (!mode)
        return Error::at({{"mode", Tr::tr("Give one of: %1.").arg(allKeys<GpuMode>().join(", "))}});
    call.services.rules.change(localCluster, [&](QueueRules& rules) {
        rules.gpus.removeIf([&gpu](const GpuRule& rule) { return rule.gpu == gpu->index; });
        rules.gpus << GpuRule{{}, gpu->index, *mode};
    });
    call.audit("gpu.mode", call.id + '/' + call.innerId,
               Tr::tr("Set GPU %1 of %2 to %3.").arg(call.innerId, call.id, keyOf(*mode)));
    call.respondWhenStored(http::Response::json(call.services.queue.node()));
    return {};
}

} // namespace

QList<Route> queueRoutes()
{
    QList<Route> routes{
        {"GET", "/queue", Needs::Member, {"cluster", "limit"}, showQueue},
        {"POST", "/queue/pause", Needs::Admin, {"cluster"}, [](RouteCall& call) { return setQueuePaused(call, true); }},
        {"POST",
         "/queue/resume",
         Needs::Admin,
         {"cluster"},
         [](RouteCall& call) { return setQueuePaused(call, false); }},
        {"PUT", "/queue/policy", Needs::Admin, {"cluster"}, setQueuePolicy},
        {"POST", "/queue/move", Needs::Work, {"cluster", "job", "to", "before", "after"}, moveInSlurmQueue},
        {"POST", "/jobs/{id}/move", Needs::Admin, {"to", "before", "after"}, moveJob},
        {"PUT", "/jobs/{id}/urgent", Needs::Admin, {}, [](RouteCall& call) { return setJobUrgent(call, true); }},
        {"DELETE", "/jobs/{id}/urgent", Needs::Admin, {}, [](RouteCall& call) { return setJobUrgent(call, false); }},
        {"GET", "/quotas", Needs::Member, {"cluster"}, listQuotas},
        {"GET", "/nodes", Needs::Member, {"cluster"}, listNodes},
        {"PUT", "/nodes/{name}/gpus/{index}", Needs::Admin, {"cluster"}, setGpuMode},
    };
    for (const QuotaScope scope : {QuotaScope::Project, QuotaScope::Member}) {
        const QString path = "/quotas/" + keyOf(scope) + "/{name}";
        routes << Route{
            "PUT", path, Needs::Admin, {"cluster"}, [scope](RouteCall& call) {
                return setQuota(call, scope);
            }} << Route{"DELETE", path, Needs::Admin, {"cluster"}, [scope](RouteCall& call) {
                            return removeQuota(call, scope);
                        }};
    }
    return routes;
}

} // namespace ty::server
