#include "app/server/backup/Backup.h"

#include "app/runner/system/File.h"
#include "app/server/store/Database.h"
#include "models/domain/Paths.h"
#include "models/domain/Refusals.h"
#include "models/domain/Text.h"

#include <QDir>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <map>

namespace ty::server {
namespace {

namespace fs = std::filesystem;

/// Copies trees, in which the names of one file stay so, as those of the snapshots' objects must.
class TreeCopier {
public:
    explicit TreeCopier(const Cancelled& cancelled) : m_cancelled(cancelled) {}

    /// A running job may remove a file at any moment.
    void copy(const fs::path& from, const fs::path& to)
    {
        try {
            if (!m_cancelled)
                copyExisting(from, to);
        } catch (const fs::filesystem_error& error) {
            if (error.code() != std::errc::no_such_file_or_directory || !fs::exists(to.parent_path()))
                throw;
        }
    }

private:
    void copyExisting(const fs::path& from, const fs::path& to)
    {
        const fs::file_status status = fs::symlink_status(from);
        if (fs::is_symlink(status))
            fs::copy_symlink(from, to);
        if (!fs::is_directory(status) && !fs::is_regular_file(status))
            return;

        const fs::file_time_type written = fs::last_write_time(from);
        if (fs::is_regular_file(status)) {
            copyFile(from, to);
        } else {
            fs::create_directory(to);
            // Backwards by name, so that a log's index is copied before the log, and never runs ahead of it.
            std::vector<fs::path> entries(fs::directory_iterator(from), {});
            std::ranges::sort(entries, std::greater());
            for (const fs::path& entry : entries)
                copy(entry, to / entry.filename());
            fs::permissions(to, status.permissions());
        }
        fs::last_write_time(to, written);
    }

    void copyFile(const fs::path& from, const fs::path& to)
    {
        if (struct stat status = {}; ::lstat(from.c_str(), &status) == 0 && status.st_nlink > 1) {
            const auto [first, isFirst] = m_copies.try_emplace({status.st_dev, status.st_ino, status.st_mtime}, to);
            if (!isFirst && ::link(first->second.c_str(), to.c_str()) == 0)
                return;
        }
        // Two disks may each have the same object.
        fs::copy_file(from, to, fs::copy_options::skip_existing);
    }

    const Cancelled& m_cancelled;
    std::map<std::tuple<dev_t, ino_t, std::time_t>, fs::path> m_copies;
};

Result<> fill(const JobFiles& files, const DataFolder& copy, const Cancelled& cancelled)
{
    const DataFolder& data = files.data;
    if (Result<> copied = Database::copy(data.database(), copy.database()); !copied)
        return copied;
    const bool isTeam = files.accounts->isTeam();
    if (isTeam) // The jobs' folders are their owners', and this marks the folder as a team's.
        QDir().mkpath(copy.members());
    try {
        TreeCopier copier(cancelled);
        copier.copy(data.keyFile().toStdString(), copy.keyFile().toStdString());
        copier.copy(data.path.toStdString() + "/viewers.yaml", copy.path.toStdString() + "/viewers.yaml");
        // The backup has all of them in one place. Either folder may be a link to another disk.
        for (const DataFolder& disk : files.disks->all()) {
            copier.copy(fs::canonical(disk.snapshots().toStdString()), copy.snapshots().toStdString());
            if (!isTeam)
                copier.copy(fs::canonical(disk.jobs().toStdString()), copy.jobs().toStdString());
        }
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
    for (const DataFolder& disk : files.disks->all()) {
        for (const QString& copied : {files.data.path, disk.jobs(), disk.snapshots()}) {
            if (const QString real = QFileInfo(copied).canonicalFilePath(); !real.isEmpty() && liesIn(parent, real))
                return Tr::tr("A backup cannot lie in the data folder itself.");
        }
    }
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
