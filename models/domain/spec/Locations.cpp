#include "models/domain/spec/Locations.h"

#include "models/core/Text.h"

namespace ty {
namespace {

/// Without a location for the cluster, it is the same path as on the server.
QString pathOn(const QString& cluster, const QString& path, const Locations& locations)
{
    for (const auto& [name, place] : locations.asKeyValueRange()) {
        if (name.compare(cluster, Qt::CaseInsensitive) == 0)
            return place;
    }
    return locations.value(localCluster, path);
}

void placePath(const QString& cluster, QString& path, Locations& locations)
{
    const QString own = locations.value(localCluster, path);
    path = pathOn(cluster, path, locations);
    locations.remove(localCluster);
    if (path != own)
        locations.insert(localCluster, own);
}

} // namespace

JobSpec placed(JobSpec spec)
{
    if (spec.environment && !spec.isInContainer())
        placePath(spec.cluster, spec.environment->path, spec.environment->locations);
    for (DataSource& source : spec.allSources())
        placePath(spec.cluster, source.path, source.locations);
    return spec;
}

QList<FieldError> checkLocations(const JobSpec& spec)
{
    QList<FieldError> errors;
    const auto check = [&errors](const QString& field, const Locations& locations, bool isDownload) {
        for (const auto& [cluster, path] : locations.asKeyValueRange()) {
            if (isDownload)
                errors << FieldError{field + ".locations",
                                     Tr::tr("Each cluster fetches a URL by itself, so only a path has locations.")};
            else if (cluster != localCluster && !isAnchored(path))
                errors << FieldError{field + ".locations." + cluster,
                                     Tr::tr("A path on a cluster starts with “/” or “~/”.")};
        }
    };
    check("environment", spec.environment.value_or(Environment{}).locations, false);
    for (int i = 0; const DataSource& source : spec.dataSources())
        check(QString("data[%1]").arg(i++), source.locations, source.isRemote());
    return errors;
}

} // namespace ty
