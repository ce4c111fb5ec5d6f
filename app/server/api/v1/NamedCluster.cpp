#include "app/server/api/v1/NamedCluster.h"

namespace ty::server {

QString clusterIn(const RouteCall& call)
{
    const LibraryItem* item = call.services.library.library().find(LibraryKind::Cluster, call.text("cluster"));
    return item && item->access.isCluster() ? item->name : localCluster;
}

Result<> checkCluster(RouteCall& call)
{
    const QString name = call.text("cluster");
    if (hasOwnQueue(call.services.engines.engineOf(name)))
        call.refuse("cluster", Tr::tr("On %1, Slurm does the scheduling, and its own admins set its rules.").arg(name));
    else if (!name.isEmpty() && name != localCluster && clusterIn(call) == localCluster)
        call.refuse("cluster", Tr::tr("There is no cluster named %1.").arg(inQuotes(name))
                                   + suggestion(name, QStringList(localCluster) + call.services.engines.clusters()));
    return call.check();
}

QString settingsText(const DocumentNode& settings)
{
    QStringList parts;
    for (const DocumentNode& setting : settings.children)
        parts << setting.key + ' ' + setting.text;
    return parts.isEmpty() ? Tr::tr("none") : parts.join(", ");
}

QString onCluster(const RouteCall& call)
{
    return clusterIn(call) == localCluster ? QString() : Tr::tr(" on %1").arg(clusterIn(call));
}

} // namespace ty::server
