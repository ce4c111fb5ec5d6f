#include "models/domain/Paths.h"

#include <QDir>
#include <QRegularExpression>

namespace ty {

QString absolutePath(const QString& path, const QString& folder, const QString& home)
{
    if (path.isEmpty())
        return path;
    if (path == "~" || path.startsWith("~/"))
        return QDir::cleanPath((home.isEmpty() ? QDir::homePath() : home) + path.mid(1));
    if (folder.isEmpty())
        return path.startsWith('/') ? QDir::cleanPath(path) : path;
    return QDir::cleanPath(path.startsWith('/') ? path : folder + '/' + path);
}

JobSpec withAbsolutePaths(JobSpec spec, const QString& folder, const QString& serverHome)
{
    const QString home = spec.isOnCluster() ? "~" : serverHome;
    if (!spec.hasBuiltInCode() && !isUrl(spec.code))
        spec.code = absolutePath(spec.code, folder);
    if (spec.workdir != noFolder)
        spec.workdir = absolutePath(spec.workdir, folder, home);
    if (spec.checkpoints)
        spec.checkpoints->from = absolutePath(spec.checkpoints->from, folder, home);
    if (spec.logdir.startsWith('~'))
        spec.logdir = absolutePath(spec.logdir, folder, home);
    // A relative startup file is relative to the code, and a base model may be a name such as `org/model`.
    if (spec.startupFile.startsWith("~/"))
        spec.startupFile = absolutePath(spec.startupFile, folder, spec.code.startsWith('/') ? QString() : home);
    static const QRegularExpression surelyPath(R"(^(~|\.\.?)/)");
    static const QRegularExpression perhapsPath("[/.]");
    if (spec.baseModel.contains(surelyPath)
        || (spec.baseModel.contains(perhapsPath) && !folder.isEmpty() && QDir(folder).exists(spec.baseModel)))
        spec.baseModel = absolutePath(spec.baseModel, folder, home);
    if (spec.environment && !spec.isInContainer())
        spec.environment->path = absolutePath(spec.environment->path, folder, home);
    const auto settle = [&](DataSource& source) {
        source.path = absolutePath(source.path, folder, home);
        if (source.kind == DataKind::Git && (source.url.startsWith('.') || source.url.startsWith('~')))
            source.url = absolutePath(source.url, folder, home);
    };
    if (spec.data)
        std::ranges::for_each(*spec.data, settle);
    for (Output& output : spec.outputs) {
        if (output.to)
            settle(*output.to);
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

bool liesIn(const QString& path, const QString& folder)
{
    return (path + '/').startsWith(folder.endsWith('/') ? folder : folder + '/');
}

bool isCodeName(const QString& path)
{
    static const QRegularExpression ending(
        R"(\.(pyx?|(ba)?sh|sbatch|slurm|ipynb|prototxt|jl|R|lua|m|c|cc|cpp|cu|h|rs|go|so)\z)");
    return path.contains(ending);
}

bool isSourceName(const QString& path)
{
    static const QRegularExpression configuration(R"(\.(ya?ml|toml|gin|cfg|ini)\z)");
    return isCodeName(path) || path.contains(configuration);
}

bool holdsHome(const QString& folder, const QString& home)
{
    return !folder.isEmpty() && liesIn(home, folder);
}

bool holdsOwnHome(const QString& folder)
{
    return folder.startsWith('/') && holdsHome(QDir(folder).canonicalPath(), QDir::home().canonicalPath());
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
