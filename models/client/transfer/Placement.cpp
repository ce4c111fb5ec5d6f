#include "models/client/transfer/Placement.h"

#include "models/core/Paths.h"

#include <QDir>

namespace ty {

JobSpec withClusterNamed(JobSpec spec, const Library& library)
{
    QList<FieldError> reportedByTheServer;
    if (const JobSpec resolved = library.resolve(spec, reportedByTheServer); resolved.isOnCluster())
        spec.cluster = resolved.cluster;
    return spec;
}

bool hasOwnDisk(const Library& library, const QString& cluster)
{
    const LibraryItem* item = library.find(LibraryKind::Cluster, cluster);
    return item && (item->access.capabilities().usesVolumes || !item->access.ssh.isEmpty());
}

QStringList clusterNames(const Library& library, const std::function<bool(const Capabilities&)>& isWanted)
{
    QStringList names;
    for (const LibraryItem& item : library.ofKind(LibraryKind::Cluster)) {
        if (item.access.isCluster() && isWanted(item.access.capabilities()))
            names << item.name;
    }
    return names;
}

LibraryItem withLocation(LibraryItem item, const QString& cluster, const QString& path)
{
    Locations& locations =
        item.kind == LibraryKind::Data ? item.spec.data->first().locations : item.spec.environment->locations;
    locations.removeIf(
        [&cluster](Locations::iterator entry) { return entry.key().compare(cluster, Qt::CaseInsensitive) == 0; });
    if (!path.isEmpty())
        locations.insert(cluster, path);
    return item;
}

QString usualUploadPath(const DataSource& source, const ClusterStatus& cluster)
{
    // The last part stays, since a script may go by a file's ending.
    const QString last = QDir::cleanPath(source.path).section('/', -1);
    const QString folder = (cluster.workFolder.isEmpty() ? QString(defaultWorkFolder) : cluster.workFolder) + "/data/";
    return folder + (last == source.name ? last : source.name + '/' + last);
}

JobSpec withFolderSent(JobSpec spec)
{
    if (isAbsolute(spec.workdir))
        spec.code = std::exchange(spec.workdir, {});
    return spec;
}

} // namespace ty
