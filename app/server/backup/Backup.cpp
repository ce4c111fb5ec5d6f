#include "app/server/backup/Backup.h"

#include "app/runner/system/File.h"
#include "app/server/store/Database.h"
#include "models/domain/Refusals.h"
#include "models/domain/Text.h"

#include <QDir>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

namespace ty::server {
namespace {

namespace fs = std::filesystem;

void copyEntry(const fs::path& from, const fs::path& to, const Cancelled& cancelled);

void copyExisting(const fs::path& from, const fs::path& to, const Cancelled& cancelled)
{
    const fs::file_status status = fs::symlink_status(from);
    if (fs::is_symlink(status))
        fs::copy_symlink(from, to);
    if (!fs::is_directory(status) && !fs::is_regular_file(status))
        return;
    const fs::file_time_type written = fs::last_write_time(from);
    if (fs::is_regular_file(status)) {
        fs::copy_file(from, to);
    } else {
        fs::create_directory(to);
        // Backwards by name, so that a log's index is copied before the log, and never runs ahead of it.
        std::vector<fs::path> entries(fs::directory_iterator(from), {});
        std::ranges::sort(entries, std::greater());
        for (const fs::path& entry : entries)
            copyEntry(entry, to / entry.filename(), cancelled);
        fs::permissions(to, status.permissions());
    }
    fs::last_write_time(to, written);
}

/// A running job may remove a file at any moment.
void copyEntry(const fs::path& from, const fs::path& to, const Cancelled& cancelled)
{
    try {
        if (!cancelled)
            copyExisting(from, to, cancelled);
    } catch (const fs::filesystem_error& error) {
        if (error.code() != std::errc::no_such_file_or_directory || !fs::exists(to.parent_path()))
            throw;
    }
}

Result<> fill(const JobFiles& files, const DataFolder& copy, const Cancelled& cancelled)
{
    const DataFolder& data = files.data;
    if (Result<> copied = Database::copy(data.database(), copy.database()); !copied)
        return copied;
    QStringList parts{data.keyFile(), data.path + "/viewers.yaml", data.snapshots()};
    if (files.accounts->isTeam()) // The jobs' folders are their owners', and this marks the folder as a team's.
        QDir().mkpath(copy.members());
    else
        parts << data.jobs();
    try {
        for (const QString& part : std::as_const(parts))
            copyEntry(part.toStdString(), (copy.path + part.mid(data.path.size())).toStdString(), cancelled);
    } catch (const fs::filesystem_error& error) {
        return Error{ErrorCode::Storage, Tr::tr("%1 could not be copied: %2.")
                                             .arg(fromUtf8(error.path1().string()), fromUtf8(error.code().message()))};
    }
    return cancelled ? Error{ErrorCode::Cancelled, Tr::tr("The backup was cancelled.")} : Result<>();
}

} // namespace

std::optional<QString> backupFault(const JobFiles& files, const QString& target)
{
    const QString parent = QFileInfo(QFileInfo(target).path()).canonicalFilePath();
    if (!target.startsWith('/'))
        return Tr::tr("Give the full path of a new folder on the server.");
    if (parent.isEmpty())
        return Tr::tr("The folder %1 does not exist.").arg(inQuotes(QFileInfo(target).path()));
    if ((parent + '/').startsWith(QFileInfo(files.data.path).canonicalFilePath() + '/'))
        return Tr::tr("A backup cannot lie in the data folder itself.");
    if (QFileInfo::exists(target))
        return Tr::tr("%1 exists already, and a backup replaces nothing.").arg(inQuotes(target));
    return std::nullopt;
}

Result<> makeBackup(const JobFiles& files, const QString& target, const Cancelled& cancelled)
{
    const auto failure = [&target] {
        return Error{ErrorCode::Storage, notWritten(target, fromUtf8(sys::lastErrorText()))};
    };
    QByteArray draft = (target + ".partial-XXXXXX").toUtf8();
    if (!::mkdtemp(draft.data()))
        return failure();
    Result<> made = fill(files, {draft}, cancelled);
    const sys::File folder = sys::File::open(draft.toStdString(), O_RDONLY | O_DIRECTORY);
    if (made && (::syncfs(folder.fd()) != 0 || ::rename(draft, target.toUtf8()) != 0 || ::syncfs(folder.fd()) != 0))
        made = failure();
    if (!made)
        removeTree(draft);
    return made;
}

} // namespace ty::server
