#include "app/server/api/v1/ClusterDesk.h"

#include "app/server/jobs/queue/NodeReports.h"

namespace ty::server {
namespace {

Result<> respondWhenMoved(const RouteCall& call, const QString& action, const Result<Job>& job)
{
    if (!job)
        return job.error();
    const QList<Job>& waiting = call.services.repository.waiting(job->spec.cluster);
    const qsizetype place = std::ranges::find(waiting, job->id, &Job::id) - waiting.begin();
    const QString where = place == waiting.size() ? Tr::tr("It started.")
                                                  : (job->spec.isUrgent() ? Tr::tr("It is urgent, at place %1.")
                                                                          : Tr::tr("It is normal, at place %1."))
                                                        .arg(place + 1);
    call.audit(action, *job, Tr::tr("Moved %1.") + ' ' + where);
    call.respondWhenStored(http::Response::json(*job));
    return {};
}

} // namespace

const ClusterDesk& ClusterDesk::of(EngineKind engine)
{
    switch (engine) {
    case EngineKind::Slurm:
        return slurmDesk();
    case EngineKind::Kubernetes:
        return kubernetesDesk();
    case EngineKind::Local:
        break;
    }
    return localDesk();
}

Result<> ClusterDesk::moveJob(RouteCall& call, const QueueMove& move) const
{
    return respondWhenMoved(call, "job.move", call.services.queue.move(call.id, move, call.caller.member));
}

Result<> ClusterDesk::setUrgent(RouteCall& call, bool isUrgent) const
{
    return respondWhenMoved(call, isUrgent ? "job.urgent" : "job.normal",
                            call.services.queue.setUrgent(call.id, isUrgent, call.caller.member));
}

const ClusterDesk& deskFor(const RouteCall& call)
{
    return ClusterDesk::of(call.services.engines.engineOf(call.text("cluster")));
}

http::Response knownNodes(const RouteCall& call)
{
    const Result<ClusterConnection*> connection =
        call.connection(call.text("cluster")); // It may have been deleted meanwhile.
    return connection ? http::Response::json(Page<NodeReport>{
                            nodeReportsOf((*connection)->status(), call.services.repository.onClusters(), call.member)})
                      : http::Response::problem(connection.error());
}

} // namespace ty::server
