#include "app/server/api/NamedCluster.h"

namespace ty::server {

bool namesSlurm(const RouteCall& call)
{
    return call.services.sites.engineOf(call.text("cluster")) == EngineKind::Slurm;
}

bool namesKubernetes(const RouteCall& call)
{
    return call.services.sites.engineOf(call.text("cluster")) == EngineKind::Kubernetes;
}

QString clusterIn(const RouteCall& call)
{
    return namesKubernetes(call)
               ? call.services.library.library().find(LibraryKind::Cluster, call.text("cluster"))->name
               : localCluster;
}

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

Result<> respondFromSlurm(const RouteCall& call, const std::function<http::Response(const SlurmQueue&)>& shape)
{
    return call.whenConnected(call.check() ? call.site(call.text("cluster")) : call.check().error(),
                              [call, shape](const Site& site) {
                                  SlurmQueue& queue = call.services.clusters.queueAt(site);
                                  queue.refresh(&call.exchange, [call, shape, &queue](const Result<>& fresh) {
                                      fresh ? call.exchange.respond(shape(queue)) : call.settle(fresh);
                                  });
                                  return Result<>();
                              });
}

QString onCluster(const RouteCall& call)
{
    return clusterIn(call) == localCluster ? QString() : Tr::tr(" on %1").arg(clusterIn(call));
}

} // namespace ty::server
