#include "app/server/host/PathChecks.h"

#include "models/core/Paths.h"
#include "models/core/Text.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace ty::server {

std::optional<QString> pathError(const Account& account, const QString& path, bool fileWillDo)
{
    if (!isAbsolute(path))
        return Tr::tr("%1 is not a full path. It must start with “/”.").arg(inQuotes(path));
    const PathInfo info = account.inspect(path);
    if (const std::optional<QString> error = info.kind == PathInfo::Kind::Missing ? account.error() : std::nullopt)
        return error;
    if (info.isHidden)
        return Tr::tr("You have no permission to open %1.").arg(inQuotes(path));
    if (info.kind == PathInfo::Kind::Missing && account.isMembers())
        return Tr::tr("%1 does not exist on %2. There, “~” is %3.")
            .arg(inQuotes(path), account.place(), account.home());
    if (info.kind == PathInfo::Kind::Missing)
        return (fileWillDo ? Tr::tr("The file or folder %1 does not exist.") : Tr::tr("The folder %1 does not exist."))
            .arg(inQuotes(path));
    if (info.kind == PathInfo::Kind::File)
        return fileWillDo ? std::nullopt
                          : std::optional(Tr::tr("%1 is a file, and a folder is needed.").arg(inQuotes(path)));
    if (!info.isExecutable)
        return Tr::tr("You have no permission to open %1.").arg(inQuotes(path));
    return std::nullopt;
}

std::optional<QString> sourcePathError(const Account& account, const QString& path)
{
    static const QRegularExpression host(R"(/(localhost|[\d.]{7,}|[\w.-]+\.(com|org|net|edu|io|co))(:\d+)?/)");
    const std::optional<QString> error = pathError(account, path, true);
    return error && path.contains(host) ? *error + Tr::tr(" A URL starts with https:// or http://.") : error;
}

std::optional<QString> environmentError(const Account& account, const Environment& environment)
{
    if (environment.kind == EnvironmentKind::Container || environment.kind == EnvironmentKind::Recipe)
        return std::nullopt;
    if (environment.path.isEmpty())
        return environment.kind.value_or(EnvironmentKind::Host) == EnvironmentKind::Host
                   ? std::nullopt
                   : std::optional(Tr::tr("Give the environment's folder."));
    if (account.inspect(unfinishedMarkOf(environment.path)).kind == PathInfo::Kind::File)
        return Tr::tr("%1 is still being built, or its build has failed. See the job that builds it.")
            .arg(inQuotes(environment.path));
    if (std::optional<QString> error = pathError(account, environment.path))
        return error;
    if (environment.path.contains(':'))
        return Tr::tr("A folder with “:” in its path cannot be put on PATH.");
    const auto has = [&](const char* name) {
        return account.inspect(environment.path + '/' + name).kind != PathInfo::Kind::Missing;
    };
    if (environment.kind == EnvironmentKind::Venv && !has("pyvenv.cfg"))
        return Tr::tr("%1 is not a venv: it has no pyvenv.cfg.").arg(inQuotes(environment.path));
    if (environment.kind == EnvironmentKind::Conda && !has("conda-meta"))
        return Tr::tr("%1 is not a conda environment: it has no conda-meta folder.").arg(inQuotes(environment.path));
    return std::nullopt;
}

QString unfinishedMarkOf(const QString& folder)
{
    return folder + ".building";
}

std::optional<QString> destinationError(const Account& account, const QString& path)
{
    const bool isNew = isAbsolute(path) && account.inspect(path).kind == PathInfo::Kind::Missing;
    const QString folder = isNew ? QFileInfo(path).path() : path;
    if (std::optional<QString> error = pathError(account, folder))
        return error;
    if (!account.inspect(folder).isWritable)
        return Tr::tr("You have no permission to write to %1.").arg(inQuotes(folder));
    return std::nullopt;
}

} // namespace ty::server
