#include "app/server/backup/ClusterResults.h"

#include "app/server/engines/remote/Mirror.h"
#include "models/core/Paths.h"
#include "models/core/Text.h"

#include <fcntl.h>

namespace ty::server {
namespace {

constexpr std::array resultFolders{"work", "output", "checkpoints"};
constexpr qint64 bytesPerRead = 8 * MiB;
constexpr qsizetype filesPerRead = 1000;

struct Entry {
    fs::path path; ///< Relative to the job's folder.
    mode_t mode = 0;
    qint64 size = 0;
    qint64 modifiedMs = 0;
};

struct Download {
    const Account& cluster;
    fs::path source;
    fs::path target;
    const run::SecretFileContents& secretFiles;
    const std::function<void(qint64)>& copied;
    const Cancelled& cancelled;
    QStringList unread;
    bool isCutOff = false;

    void copyFolder(const fs::path& folder)
    {
        if (cancelled || isCutOff)
            return;
        const run::Reply listing = cluster.ask({run::Verb::Entries, source / folder});
        isCutOff = listing.error == Account::unreachable;
        if (listing.error != 0) {
            if (listing.error != ENOENT && listing.error != ENOTDIR) // A running job may remove it at any moment.
                noteUnread(folder);
            return;
        }
        if (::mkdir((target / folder).c_str(), 0700) != 0)
            sys::throwLastError(target / folder);
        QList<Entry> files;
        for (size_t at = 0; at + 5 <= listing.words.size(); at += 5) {
            const std::string& name = listing.words[at];
            const Entry entry{folder / name, static_cast<mode_t>(listing.number(at + 1)), listing.number(at + 2),
                              listing.number(at + 3)};
            if (name.find_first_of(std::string_view("/\0", 2)) != std::string::npos)
                continue;
            if (S_ISDIR(entry.mode))
                copyFolder(entry.path);
            else if (S_ISLNK(entry.mode))
                copyLink(entry.path, listing.words[at + 4]);
            else if (S_ISREG(entry.mode))
                files << entry;
        }
        copyFiles(files);
    }

    /// A link to a full path in the job's folder leads to the same place in the copy.
    void copyLink(const fs::path& path, fs::path leadsTo) const
    {
        if (liesIn(fromUtf8(leadsTo.native()), fromUtf8(source.native())))
            leadsTo = leadsTo.lexically_relative((source / path).parent_path());
        fs::create_symlink(leadsTo, target / path);
    }

    /// Small files share a round trip.
    void copyFiles(const QList<Entry>& files)
    {
        for (qsizetype first = 0; first < files.size() && !cancelled;) {
            QList<FilePart> parts;
            for (qint64 bytes = 0;
                 first + parts.size() < files.size() && parts.size() < filesPerRead && bytes < bytesPerRead;) {
                const Entry& file = files[first + parts.size()];
                parts << FilePart{source / file.path, 0, std::min(file.size, bytesPerRead)};
                bytes += file.size;
            }
            const std::optional<QList<FileContent>> starts = read(parts);
            if (!starts)
                return;
            for (const FileContent& start : *starts)
                copyFile(files[first++], start);
        }
    }

    void copyFile(const Entry& file, FileContent piece)
    {
        if (!piece.exists()) {
            if (cluster.ask({run::Verb::Inspect, source / file.path}).error != ENOENT)
                noteUnread(file.path);
            return;
        }
        const auto content = [&piece] { return piece.bytes; };
        if (run::isSecretCopy({file.path, file.size, (file.mode & S_IROTH) != 0, content}, secretFiles))
            return;
        const sys::File copy = sys::File::open(target / file.path, O_WRONLY | O_CREAT | O_EXCL);
        for (qint64 offset = 0; !cancelled;) {
            if (!copy || sys::writeAll(copy.fd(), piece.bytes) != piece.bytes.size())
                sys::throwLastError(target / file.path);
            offset += std::ssize(piece.bytes);
            copied(std::ssize(piece.bytes));
            if (offset >= file.size || piece.bytes.empty())
                break;
            std::optional<QList<FileContent>> next = read({{source / file.path, offset, bytesPerRead}});
            if (!next)
                break;
            piece = std::move(next->first());
        }
        // A running job has replaced the file, or the cluster has gone. Half a checkpoint must not look complete.
        if (copy.size() < file.size) {
            fs::remove(target / file.path);
            noteUnread(file.path);
            return;
        }
        run::perform(
            {run::Verb::Stamp, target / file.path, file.modifiedMs, std::to_string((file.mode & 0777) | S_IRUSR)});
    }

    std::optional<QList<FileContent>> read(const QList<FilePart>& parts)
    {
        std::optional<QList<FileContent>> contents = isCutOff ? std::nullopt : readParts(cluster, parts);
        isCutOff = !contents;
        return contents;
    }

    void noteUnread(const fs::path& path) { unread << cluster.place() + ':' + fromUtf8((source / path).native()); }
};

} // namespace

qint64 ClusterResults::bytes() const
{
    qint64 total = 0;
    for (const char* folder : resultFolders)
        total += m_account->bytesBelow(m_job.clusterFolder + '/' + folder);
    return total;
}

std::optional<QStringList> ClusterResults::copyTo(const QString& target, const run::SecretFileContents& secretFiles,
                                                  const std::function<void(qint64)>& copied,
                                                  const Cancelled& cancelled) const
{
    Download download{*m_account, m_job.clusterFolder.toStdString(), target.toStdString(), secretFiles, copied,
                      cancelled};
    fs::create_directories(download.target);
    for (const char* folder : resultFolders)
        download.copyFolder(folder);
    if (download.isCutOff)
        return std::nullopt;
    return download.unread;
}

} // namespace ty::server
