#include "app/server/api/ReadableFiles.h"

#include "app/server/engines/remote/Mirror.h"
#include "app/server/jobs/files/SubmittedFiles.h"
#include "models/core/Paths.h"
#include "models/core/Text.h"
#include "models/snapshot/FileKinds.h"

#include <QSet>

#include <sys/stat.h>

namespace ty::server {
namespace {

/// As the entries of a listing spell it.
QString plainPath(const QString& path)
{
    QStringList parts = path.split('/', Qt::SkipEmptyParts);
    parts.removeAll(".");
    return parts.join('/');
}

OpenFile openFileOf(const QString& path, const std::shared_ptr<sys::File>& file)
{
    struct stat status = {};
    ::fstat(file->fd(), &status);
    return {fileEntryOf(path, status), [file](qint64 offset, qint64 length) { return file->readAt(offset, length); }};
}

bool isCopyAmong(const FileEntry& entry, const run::SecretFileContents& secrets,
                 const std::function<std::string()>& read)
{
    return run::isSecretCopy({entry.path.toStdString(), entry.size, entry.isReadableByAll, read}, secrets);
}

} // namespace

bool ReadableFiles::isClosed(const QString& path) const
{
    return &reader != &files.accountOf(job) && isSecretFile(plainPath(path));
}

bool ReadableFiles::isSecretCopy(const FileEntry& entry) const
{
    return isCopyAmong(entry, secretFiles, [&] {
        const Result<OpenFile> file = openPresent(entry.path);
        return file ? file->read(0, entry.size) : std::string();
    });
}

Result<QList<FileEntry>> ReadableFiles::list(const QString& path, bool recursive, FileScope scope,
                                             const Cancelled& cancelled) const
{
    QList<FileEntry> entries = TRY(listAll(path, recursive, scope, cancelled));
    entries.removeIf([this](const FileEntry& entry) {
        if (entry.kind == FileKind::Other) // A link stands in for each secret file.
            return entry.path.startsWith("code/") && secretFiles.contains(entry.path.section('/', 1).toStdString());
        return entry.kind == FileKind::File && (isClosed(entry.path) || isSecretCopy(entry));
    });
    return entries;
}

Result<QList<FileEntry>> ReadableFiles::listAll(const QString& path, bool recursive, FileScope scope,
                                                const Cancelled& cancelled) const
{
    const Result<QList<FileEntry>> present = job.spec.isOnCluster()
                                                 ? onCluster().list(path, recursive, cancelled)
                                                 : JobTree(job, files, reader).list(path, recursive, cancelled);
    const QString plain = plainPath(path);
    if ((!present && present.error().code != ErrorCode::NotFound) || (!plain.isEmpty() && !liesIn(plain, "code")))
        return present;
    const SubmittedFiles submitted(job, files);
    const std::optional<QList<FileEntry>> given = submitted.list(plain, recursive);
    if (!given && !present)
        return present;
    QList<FileEntry> entries = present.value_or({});
    if (scope == FileScope::Results)
        return submitted.resultsAmong(entries, plain, *account);
    // The job may have put a file in the place of a folder.
    if (!given || (!entries.isEmpty() && entries.first().path == plain))
        return entries;

    QSet<QString> paths;
    for (const FileEntry& entry : std::as_const(entries))
        paths << entry.path;
    QList<FileEntry> absent = *given;
    absent.removeIf([&paths](const FileEntry& entry) { return paths.contains(entry.path); });
    if (plain.isEmpty() && !paths.contains("code"))
        return absent + entries;
    entries << absent;
    if (!recursive && !plain.isEmpty())
        sortForPeople(entries);
    return entries;
}

Result<OpenFile> ReadableFiles::open(const QString& path) const
{
    if (isClosed(path))
        return pathRefusal(Tr::tr("%1 may hold secrets, so only the job's owner can read it.").arg(inQuotes(path)),
                           ErrorCode::Forbidden);
    Result<OpenFile> present = openPresent(path);
    if (present && isCopyAmong(present->entry, secretFiles, [&] { return present->read(0, present->entry.size); }))
        return pathRefusal(Tr::tr("%1 is a copy of a secret file.").arg(inQuotes(path)), ErrorCode::Forbidden);
    if (present || present.error().code != ErrorCode::NotFound)
        return present;
    const auto file = std::make_shared<sys::File>(openSubmitted(job, files, plainPath(path)));
    return *file ? openFileOf(path, file) : present;
}

Result<OpenFile> ReadableFiles::openPresent(const QString& path) const
{
    if (job.spec.isOnCluster()) {
        const FileEntry file = TRY(onCluster().find(path));
        return OpenFile{file, [account = account, place = file.path.toStdString()](qint64 offset, qint64 length) {
                            const std::optional<QList<FileContent>> piece =
                                readParts(*account, {{place, offset, length}});
                            return piece ? piece->first().bytes : std::string();
                        }};
    }
    const std::shared_ptr<sys::File> file = TRY(JobTree(job, files, reader).open(path));
    const OpenFile opened = openFileOf(path, file);
    if (opened.entry.kind == FileKind::Folder)
        return pathRefusal(Tr::tr("%1 is a folder.").arg(inQuotes(path)));
    return opened;
}

} // namespace ty::server
