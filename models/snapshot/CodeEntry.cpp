#include "models/snapshot/CodeEntry.h"

#include "models/core/Limits.h"
#include "models/core/Text.h"
#include "models/core/Units.h"

#include <QLocale>

#include <sys/stat.h>

namespace ty {

std::optional<CodeEntry> CodeEntry::of(const std::filesystem::path& path, const std::filesystem::path& source)
{
    struct stat status = {};
    if (::stat(source.c_str(), &status) != 0 || (!S_ISDIR(status.st_mode) && !S_ISREG(status.st_mode)))
        return std::nullopt;
    if (S_ISDIR(status.st_mode))
        return CodeEntry{Kind::Folder, path, source, static_cast<int>(status.st_mode & 0777)};
    return CodeEntry{.kind = Kind::File,
                     .path = path,
                     .source = source,
                     .mode = static_cast<int>(status.st_mode & 0777),
                     .size = status.st_size,
                     .modifiedNs = status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec};
}

Error codeError(const QString& message, ErrorCode code)
{
    return Error::at({{"code", message}}, code);
}

Error codeError(const std::filesystem::filesystem_error& error)
{
    const QString cause = fromUtf8(error.code().message());
    if (error.path1().empty())
        return codeError(Tr::tr("A folder of the code could not be read: %1.").arg(cause));
    return codeError(QString("%1: %2.").arg(inQuotes(fromUtf8(error.path1().native())), cause));
}

QString snapshotLimits()
{
    return Tr::tr("A snapshot is limited to %1 of code, %2 of models and earlier results, and %3 files.")
        .arg(formatSize(limits::snapshotBytes), formatSize(limits::snapshotModelBytes),
             QLocale(QLocale::English).toString(limits::snapshotFiles));
}

} // namespace ty
