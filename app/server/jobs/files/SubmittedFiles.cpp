#include "app/server/jobs/files/SubmittedFiles.h"

#include "app/server/engines/remote/Mirror.h"
#include "app/server/jobs/files/SealedFiles.h"
#include "models/core/Paths.h"

#include <QFileInfo>
#include <QSet>

namespace ty::server {
namespace {

constexpr QLatin1String codeRoot("code");

/// What git and Python write for themselves.
bool isByProduct(const QString& path)
{
    return (path + '/').contains("/.git/") || (path + '/').contains("/__pycache__/");
}

sys::File openInSnapshot(const QString& realSnapshot, const QString& path)
{
    const QString real = QFileInfo(realSnapshot + path.sliced(codeRoot.size())).canonicalFilePath();
    if (realSnapshot.isEmpty() || !liesIn(real, realSnapshot) || real == realSnapshot + '/' + run::manifestName
        || real == realSnapshot + '/' + sealedFilesName)
        return {};
    return sys::File::openRegular(real.toStdString());
}

} // namespace

SubmittedFiles::SubmittedFiles(const Job& job, const JobFiles& files) : m_workFolder(job.workFolder)
{
    if (job.spec.snapshot.isEmpty())
        return;
    for (const QString& path : job.spec.links())
        m_linked << codeRoot + '/' + path;
    for (const DataSource& source : job.spec.dataSources()) {
        if (!source.mountAt.isEmpty())
            m_linked << absolutePath(source.mountAt, job.spec.startFolder(codeRoot));
    }
    try {
        const fs::path snapshot = fs::canonical(files.snapshot(job.spec.snapshot).toStdString());
        for (const run::SnapshotEntry& entry : run::manifestOf(snapshot))
            m_entries.insert(codeRoot + '/' + fromUtf8(entry.path), entry);
        m_entries.insert(codeRoot, {run::SnapshotEntry::Kind::Folder});
        m_snapshot = fromUtf8(snapshot.native());
    } catch (const fs::filesystem_error&) {
        return; // The job's own files can be shown without it.
    }
}

FileEntry SubmittedFiles::entryOf(const QString& path, const run::SnapshotEntry& entry) const
{
    if (entry.kind == run::SnapshotEntry::Kind::Folder)
        return {path, FileKind::Folder};
    if (entry.kind == run::SnapshotEntry::Kind::File)
        return {path, FileKind::File, entry.size, fromEpochMs(entry.modifiedNs / 1'000'000),
                (entry.mode & S_IXUSR) != 0};
    struct stat target = {};
    return ::fstat(openInSnapshot(m_snapshot, path).fd(), &target) == 0 ? fileEntryOf(path, target)
                                                                        : FileEntry{path, FileKind::Other};
}

std::optional<QList<FileEntry>> SubmittedFiles::list(const QString& path, bool recursive) const
{
    const auto own = m_entries.find(path.isEmpty() ? codeRoot : path);
    if (own == m_entries.end())
        return std::nullopt;
    if (own->kind != run::SnapshotEntry::Kind::Folder)
        return QList{entryOf(path, *own)};
    QList<FileEntry> entries;
    const QString prefix = path.isEmpty() ? path : path + '/';
    for (auto entry = m_entries.lowerBound(prefix); entry != m_entries.end() && entry.key().startsWith(prefix);
         ++entry) {
        if (recursive || entry.key().indexOf('/', prefix.size()) < 0)
            entries << entryOf(entry.key(), *entry);
    }
    return entries;
}

sys::File openSubmitted(const Job& job, const JobFiles& files, const QString& path)
{
    if (job.spec.snapshot.isEmpty() || !liesIn(path, codeRoot))
        return {};
    return openInSnapshot(QFileInfo(files.snapshot(job.spec.snapshot)).canonicalFilePath(), path);
}

QList<FileEntry> SubmittedFiles::resultsAmong(QList<FileEntry> entries, const QString& path,
                                              const Account& account) const
{
    if (m_snapshot.isEmpty() || (!path.isEmpty() && !liesIn(path, codeRoot)))
        return entries;
    QSet<QString> withResults;
    const auto addResult = [&withResults](QString result) {
        for (; !result.isEmpty() && !withResults.contains(result); result = result.section('/', 0, -2))
            withResults << result;
    };
    QList<FilePart> submitted;
    QStringList submittedPaths;
    QStringList files = account.filesBelow(m_workFolder + path.mid(codeRoot.size()), "");
    if (m_entries.contains(path) && m_entries[path].kind == run::SnapshotEntry::Kind::File)
        files << m_workFolder + path.mid(codeRoot.size());
    for (const QString& file : std::as_const(files)) {
        const QString inCode = codeRoot + file.mid(m_workFolder.size());
        if (isByProduct(inCode))
            continue;
        if (m_entries.contains(inCode)) {
            submitted << FilePart{file.toStdString(), 0, 0};
            submittedPaths << inCode;
        } else {
            addResult(inCode);
        }
    }
    constexpr qint64 millisecond = 1'000'000;
    const QList<FileContent> present = readParts(account, submitted).value_or(QList<FileContent>());
    for (qsizetype i = 0; i < submittedPaths.size(); ++i) {
        const FileContent now = present.value(i);
        if (!m_entries[submittedPaths[i]].matches(now.size, toEpochMs(now.modified) * millisecond, millisecond))
            addResult(submittedPaths[i]);
    }
    entries.removeIf([&](const FileEntry& entry) {
        const bool wasGiven = m_entries.contains(entry.path) || m_linked.contains(entry.path);
        return (wasGiven && !withResults.contains(entry.path))
               || (liesIn(entry.path, codeRoot) && isByProduct(entry.path));
    });
    return entries;
}

} // namespace ty::server
