#include "app/server/jobs/files/JobTree.h"

#include "models/core/Paths.h"
#include "models/core/Text.h"

#include <QCollator>
#include <QDir>

#include <fcntl.h>
#include <sys/stat.h>

namespace ty::server {
namespace {

struct stat statusOf(const sys::File& file)
{
    struct stat status = {};
    ::fstat(file.fd(), &status);
    return status;
}

} // namespace

Error pathRefusal(const QString& message, ErrorCode code)
{
    return Error::at({{"path", message}}, code);
}

Result<> checkTreePath(const QString& path)
{
    const QStringList parts = path.split('/', Qt::SkipEmptyParts);
    if (isAbsolute(path) || parts.contains("..") || path.contains(QChar(0))
        || !QStringList{"code", "output", "checkpoints"}.contains(parts.value(0)))
        return pathRefusal(Tr::tr("A path starts with code, output or checkpoints, and has no “..”."));
    return {};
}

void sortForPeople(QList<FileEntry>& entries)
{
    QCollator collator(QLocale::English);
    collator.setNumericMode(true);
    std::ranges::sort(entries, [&collator](const FileEntry& a, const FileEntry& b) {
        return (a.kind == FileKind::Folder) != (b.kind == FileKind::Folder) ? a.kind == FileKind::Folder
                                                                            : collator(a.path, b.path);
    });
}

Result<QList<FileEntry>> walkTree(const QString& path, bool recursive, const Cancelled& cancelled,
                                  const std::function<Result<QList<FileEntry>>(const QString&)>& entriesOf)
{
    const QString clean = path.contains("..") || path.isEmpty() ? path : QDir::cleanPath(path);
    Result<QList<FileEntry>> entries = entriesOf(clean == "." ? QString() : clean);
    for (qsizetype i = 0; entries && recursive && !cancelled && i < entries->size() && entries->size() <= mostListed;
         ++i) {
        if (entries->at(i).kind != FileKind::Folder)
            continue;
        Result<QList<FileEntry>> inner = entriesOf(QString(entries->at(i).path));
        if (inner)
            *entries << *inner;
        else if (inner.error().code == ErrorCode::Unreachable)
            return inner;
        else
            (*entries)[i].kind = FileKind::Other;
    }
    if (entries && entries->size() > mostListed)
        return pathRefusal(Tr::tr("%1 has more than %2 entries, which is too many to list.")
                               .arg(inQuotes(path), QLocale(QLocale::English).toString(mostListed)),
                           ErrorCode::TooLarge);
    return entries;
}

JobTree::JobTree(const Job& job, const JobFiles& files, const Account& reader)
{
    for (const DataFolder& disk : files.disks->all()) {
        for (const QString& folder : {disk.jobs(), disk.snapshots(), files.data.path})
            m_serverFolders << QFileInfo(folder).canonicalFilePath();
    }
    m_serverFolders.removeAll(QString());
    const Account& owner = files.accountOf(job);
    const QString home = files.folder(job.id);
    const QString realHome = QFileInfo(QFileInfo(home).path()).canonicalFilePath() + '/' + job.id;
    for (const auto& [name, folder] :
         {std::pair("code", job.workFolder), {"output", job.outputFolder}, {"checkpoints", job.checkpointFolder}}) {
        // The job can replace one of its own folders by a link.
        const Account& account = folder == job.spec.workdir ? reader : owner;
        const QString real = account.realPath(folder);
        if (!real.isEmpty() && (folder == job.spec.workdir || real == realHome + folder.mid(home.size())))
            m_roots.insert(name, {real, &account});
    }
}

bool JobTree::holds(const QString& realPath, const Account& account) const
{
    // A job may run in a folder that holds the data folder, with its token and every other job.
    return std::ranges::any_of(m_roots, [&](const Root& root) {
        const auto isClosed = [&](const QString& folder) {
            return liesIn(realPath, folder) && liesIn(folder, root.realPath);
        };
        return root.account == &account && liesIn(realPath, root.realPath)
               && std::ranges::none_of(m_serverFolders, isClosed);
    });
}

Result<QString> JobTree::resolve(const QString& path) const
{
    TRY(checkTreePath(path));
    const QStringList parts = path.split('/', Qt::SkipEmptyParts);
    const QString real = m_roots.contains(parts[0])
                             ? accountFor(path).realPath(m_roots[parts[0]].realPath + '/' + parts.sliced(1).join('/'))
                             : QString();
    if (real.isEmpty())
        return pathRefusal(Tr::tr("The job has no %1.").arg(inQuotes(path)), ErrorCode::NotFound);
    if (!holds(real, accountFor(path)))
        return pathRefusal(Tr::tr("%1 leads outside the job's folders.").arg(inQuotes(path)));
    return real;
}

Result<std::shared_ptr<sys::File>> JobTree::open(const QString& path) const
{
    const QString real = TRY(resolve(path));
    if (fileEntryOf(path, accountFor(path).statusOf(real.toStdString())).kind == FileKind::Other)
        return pathRefusal(Tr::tr("%1 is neither a file nor a folder.").arg(inQuotes(path)));
    auto file = std::make_shared<sys::File>(accountFor(path).open(real.toStdString(), O_RDONLY | O_NOFOLLOW));
    if (!*file)
        return pathRefusal(Tr::tr("%1 could not be opened: %2.").arg(inQuotes(path), fromUtf8(sys::lastErrorText())));
    if (placeOf(*file) != real || fileEntryOf(path, statusOf(*file)).kind == FileKind::Other)
        return pathRefusal(Tr::tr("%1 was replaced while it was opened.").arg(inQuotes(path)));
    return file;
}

FileEntry JobTree::describe(const QString& path, const QString& realPath) const
{
    const struct stat status = accountFor(path).statusOf(realPath.toStdString());
    if (S_ISREG(status.st_mode))
        return fileEntryOf(path, status);
    const Result<std::shared_ptr<sys::File>> target = open(path);
    return target ? fileEntryOf(path, statusOf(**target))
                  : FileEntry{path, FileKind::Other, 0, fileEntryOf(path, status).modifiedAt};
}

Result<QList<FileEntry>> JobTree::entriesOf(const QString& path) const
{
    QList<FileEntry> entries;
    if (path.isEmpty()) {
        for (const char* name : {"code", "output", "checkpoints"}) {
            if (const auto root = open(name))
                entries << fileEntryOf(name, statusOf(**root));
        }
        return entries;
    }
    const std::shared_ptr<sys::File> file = TRY(open(path));
    if (!S_ISDIR(statusOf(*file).st_mode))
        return QList{fileEntryOf(path, statusOf(*file))};
    const QString folder = placeOf(*file);
    for (const QString& name : accountFor(path).list(folder, mostListed + 1))
        entries << describe(path + '/' + name, folder + '/' + name);

    sortForPeople(entries);
    return entries;
}

Result<QList<FileEntry>> JobTree::list(const QString& path, bool recursive, const Cancelled& cancelled) const
{
    return walkTree(path, recursive, cancelled, [&](const QString& folder) -> Result<QList<FileEntry>> {
        // A link to a folder above itself would never end.
        const Result<QString> real = resolve(folder);
        for (QString above = folder.section('/', 0, -2); real && folder.size() > path.size() && !above.isEmpty();
             above = above.section('/', 0, -2)) {
            if (const Result<QString> other = resolve(above); other && *other == *real)
                return Error{};
        }
        return entriesOf(folder);
    });
}

} // namespace ty::server
