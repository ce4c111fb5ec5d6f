#include "app/server/api/v1/NamedCluster.h"

namespace ty::server {

QString clusterIn(const RouteCall& call)
{
    const LibraryItem* item = call.libraries.library().find(LibraryKind::Cluster, call.text("cluster"));
    return item && item->access.isCluster() ? item->name : localCluster;
}

Result<> checkCluster(RouteCall& call)
{
    const QString name = call.text("cluster");
    const Library& library = call.libraries.library();
    if (const Capabilities& cluster = library.capabilitiesOf(name); cluster.ownsQueue) {
        call.refuse(
            "cluster",
            Tr::tr("On %1, %2 does the scheduling, and its own admins set its rules.").arg(name, cluster.title));
    } else if (!name.isEmpty() && name != localCluster && clusterIn(call) == localCluster) {
        QStringList names;
        for (const LibraryItem& item : library.ofKind(LibraryKind::Cluster))
            names << item.name;
        call.refuse("cluster", Tr::tr("There is no cluster named %1.").arg(inQuotes(name)) + suggestion(name, names));
    }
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

const Capabilities& capabilitiesIn(const RouteCall& call)
{
    return call.libraries.library().capabilitiesOf(call.text("cluster"));
}

} // namespace ty::server
