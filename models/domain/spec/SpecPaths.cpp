#include "models/domain/spec/SpecPaths.h"

#include <QDir>
#include <QRegularExpression>

namespace ty {

JobSpec withAbsolutePaths(JobSpec spec, const QString& folder, const QString& serverHome)
{
    const QString home = spec.isOnCluster() ? "~" : serverHome;
    if (spec.code.isFolder())
        spec.code = absolutePath(spec.code.text(), folder);
    if (spec.workdir != noFolder)
        spec.workdir = absolutePath(spec.workdir, folder, home);
    if (spec.checkpoints && !spec.checkpoints->from.startsWith(jobScheme))
        spec.checkpoints->from = absolutePath(spec.checkpoints->from, folder, home);
    if (spec.logdir.startsWith('~'))
        spec.logdir = absolutePath(spec.logdir, folder, home);
    // A relative startup file is relative to the code, and a base model may be a name such as `org/model`.
    if (spec.startupFile.startsWith("~/"))
        spec.startupFile = absolutePath(spec.startupFile, folder, spec.code.as<LocalPath>() ? QString() : home);
    static const QRegularExpression surelyPath(R"(^(~|\.\.?)/)");
    static const QRegularExpression perhapsPath("[/.]");
    if (spec.baseModel.contains(surelyPath)
        || (spec.baseModel.contains(perhapsPath) && !folder.isEmpty() && QDir(folder).exists(spec.baseModel)))
        spec.baseModel = absolutePath(spec.baseModel, folder, home);
    if (spec.environment && !spec.isInContainer())
        spec.environment->path = absolutePath(spec.environment->path, folder, home);
    for (DataSource& source : spec.allSources()) {
        source.path = absolutePath(source.path, folder, home);
        if (source.kind == DataKind::Git && (source.url.startsWith('.') || source.url.startsWith('~')))
            source.url = absolutePath(source.url, folder, home);
    }
    return spec;
}

JobSpec withHomeInValues(JobSpec spec, const QString& home)
{
    const auto expand = [&home](QString& value) {
        if (value == "~" || value.startsWith("~/"))
            value.replace(0, 1, home);
    };
    for (Parameter& parameter : spec.parameters) {
        if (!spec.isSensitive(parameter.name))
            std::ranges::for_each(parameter.values, expand);
    }
    for (Variable& variable : spec.env) {
        QStringList paths = variable.value.split(':');
        std::ranges::for_each(paths, expand);
        variable.value = paths.join(':');
    }
    return spec;
}

JobSpec withClusterHome(JobSpec spec, const QString& home)
{
    const QString cluster = std::exchange(spec.cluster, {});
    spec = withAbsolutePaths(spec, {}, home);
    spec.cluster = cluster;
    if (spec.isInContainer() && spec.environment->locations.contains(cluster))
        spec.environment->locations[cluster] = absolutePath(spec.environment->locations[cluster], {}, home);
    return spec;
}

} // namespace ty
