#include "models/core/Paths.h"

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
        return isAbsolute(path) ? QDir::cleanPath(path) : path;
    return QDir::cleanPath(isAbsolute(path) ? path : folder + '/' + path);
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
    return isAbsolute(folder) && holdsHome(QDir(folder).canonicalPath(), QDir::home().canonicalPath());
}

} // namespace ty
