#include "app/server/jobs/files/ClusterTree.h"

#include "models/core/Text.h"

namespace ty::server {

ClusterTree::ClusterTree(const Job& job, const Account& account, bool isOwner) : m_account(account)
{
    for (const auto& [name, folder] :
         {std::pair("code", job.workFolder), {"output", job.outputFolder}, {"checkpoints", job.checkpointFolder}}) {
        const bool isUsers = folder == job.spec.workdir;
        if (folder.isEmpty() || (isUsers && !isOwner))
            continue;
        // The job can replace one of its own folders by a link.
        const QList<FileEntry> found =
            account.describe(folder, 0, isUsers ? QStringList() : QStringList(job.clusterFolder));
        m_isCutOff |= found.isEmpty() && errno == Account::unreachable;
        if (!found.isEmpty()
            && (isUsers || found.first().path.endsWith('/' + job.id + folder.sliced(job.clusterFolder.size()))))
            m_roots.insert(name, found.first().path);
    }
}

Result<QList<FileEntry>> ClusterTree::describe(const QString& path, qint64 most) const
{
    TRY(checkTreePath(path));
    const QString root = m_roots.value(path.section('/', 0, 0));
    errno = m_isCutOff ? Account::unreachable : ENOENT;
    const QList<FileEntry> found = root.isEmpty()
                                       ? QList<FileEntry>()
                                       : m_account.describe(root + '/' + path.section('/', 1), most, m_roots.values());
    if (!found.isEmpty())
        return found;
    const int error = errno;
    if (error == Account::unreachable)
        return Error::at({{"cluster", Tr::tr("%1 does not answer.").arg(m_account.place())}}, ErrorCode::Unreachable);
    if (error == ENOENT || error == ENOTDIR)
        return pathRefusal(Tr::tr("The job has no %1.").arg(inQuotes(path)), ErrorCode::NotFound);
    return pathRefusal(error == EXDEV ? Tr::tr("%1 leads outside the job's folders.").arg(inQuotes(path))
                                      : Tr::tr("%1 could not be opened: %2.")
                                            .arg(inQuotes(path), fromUtf8(std::generic_category().message(error))));
}

Result<FileEntry> ClusterTree::find(const QString& path) const
{
    const QList<FileEntry> found = TRY(describe(path, 0));
    if (found.first().kind == FileKind::File)
        return found.first();
    return pathRefusal((found.first().kind == FileKind::Folder ? Tr::tr("%1 is a folder.")
                                                               : Tr::tr("%1 is neither a file nor a folder."))
                           .arg(inQuotes(path)));
}

Result<QList<FileEntry>> ClusterTree::list(const QString& path, bool recursive, const Cancelled& cancelled) const
{
    QHash<QString, QString> realPaths;
    const auto entriesOf = [&](const QString& folder) -> Result<QList<FileEntry>> {
        QList<FileEntry> entries;
        for (const QString& root :
             folder.isEmpty() ? QStringList{"code", "output", "checkpoints"} : QStringList(folder)) {
            Result<QList<FileEntry>> found = describe(root, folder.isEmpty() ? 0 : mostListed + 1);
            if (!found && folder.isEmpty() && found.error().code != ErrorCode::Unreachable)
                continue;
            if (!found)
                return found;
            realPaths[root] = std::exchange(found->first().path, root);
            if (folder.isEmpty() || found->first().kind != FileKind::Folder) {
                entries << found->first();
                continue;
            }
            for (FileEntry& entry : entries = found->sliced(1))
                entry.path.prepend(folder + '/');
            sortForPeople(entries);
        }
        // A link to a folder above itself would never end.
        for (QString above = folder.section('/', 0, -2); !above.isEmpty(); above = above.section('/', 0, -2)) {
            if (realPaths.value(above) == realPaths[folder])
                return Error{};
        }
        return entries;
    };
    return walkTree(path, recursive, cancelled, entriesOf);
}

} // namespace ty::server
