#include "app/server/jobs/Snapshots.h"

#include "app/server/jobs/CopyOut.h"
#include "models/domain/Background.h"
#include "models/domain/Text.h"
#include "models/snapshot/CodeArchive.h"

#include <QDir>
#include <QRegularExpression>
#include <QResource>
#include <QScopeGuard>
#include <QUuid>

#include <filesystem>

namespace ty::server {

namespace {

/// Each member's runner copies it. The folder above cannot be listed, so only those find it who know its random id.
void makeReadable(const QString& folder)
{
    namespace fs = std::filesystem;
    std::error_code fault;
    for (fs::recursive_directory_iterator entry(folder.toStdString(), fault), end; !fault && entry != end;
         entry.increment(fault)) {
        if (!entry->is_symlink(fault))
            fs::permissions(*entry,
                            fs::perms::others_read
                                | (entry->is_directory(fault) ? fs::perms::others_exec : fs::perms::none),
                            fs::perm_options::add, fault);
    }
}

} // namespace

Result<SnapshotInfo> Snapshots::addArchive(const QString& archiveFile) const
{
    const QString draft = m_files.data.newScratchPath();
    const auto cleanUp = qScopeGuard([&draft] { removeTree(draft); });
    Result<SnapshotInfo> info = unpackCode(archiveFile, draft);
    if (!info)
        return info;
    if (m_files.accounts->isTeam())
        makeReadable(draft);
    info->id = "s-" + draft.section('/', -1);
    if (!QDir().rename(draft, m_files.snapshot(info->id)))
        return Error{ErrorCode::Storage,
                     Tr::tr("The snapshot could not be saved in %1.").arg(m_files.data.snapshots())};
    return info;
}

Result<SnapshotInfo> Snapshots::addUpload(const Account& account, const QString& name) const
{
    const QString uploads = account.storage().uploads();
    const sys::File file = name.contains('/') ? sys::File() : account.openRegular((uploads + '/' + name).toStdString());
    if (!file)
        return Error::at({{"upload", Tr::tr("There is no whole upload named %1.").arg(inQuotes(name))}},
                         ErrorCode::NotFound);
    Result<SnapshotInfo> info = addArchive(QString("/proc/self/fd/%1").arg(file.fd()));
    for (const QString& entry : account.list(uploads)) {
        const QString path = uploads + '/' + entry;
        if (entry == name
            || account.statusOf(path.toStdString()).st_ctime < toEpochMs(now() - std::chrono::weeks(1)) / 1000)
            account.remove(path);
    }
    return info;
}

Result<SnapshotInfo> Snapshots::addFolder(const CodeFolder& code) const
{
    const QString archive = m_files.data.newScratchPath();
    const auto cleanUp = qScopeGuard([&archive] { QFile::remove(archive); });
    const Result<> packed = packCode(code, archive);
    return packed ? addArchive(archive) : packed.error();
}

Result<SnapshotInfo> Snapshots::addCode(const CodeFolder& code) const
{
    const QString builtIn = builtInFolder(code.path);
    if (builtIn.isEmpty() && m_files.accounts->isTeam())
        return codeFault(Tr::tr("The code in %1 has not been uploaded. If that is a template's folder on someone "
                                "else's computer, give “code” yourself. For a folder on the server, give “workdir”.")
                             .arg(inQuotes(code.path)));
    if (builtIn.isEmpty()) {
        Result<SnapshotInfo> info = addFolder(code);
        if (info)
            info->commit = commitOf(code.path);
        return info;
    }

    const QString extracted = m_files.data.newScratchPath();
    const auto cleanUp = qScopeGuard([&extracted] { removeTree(extracted); });
    QDir().mkpath(extracted);
    // A script gets the shared modules that it imports.
    QFileInfoList files = QDir(builtIn).entryInfoList(QDir::Files);
    for (qsizetype i = 0; i < files.size(); ++i) {
        const QByteArray script = QResource(files[i].filePath()).uncompressedData();
        for (const QFileInfo& module : QDir(":/templates/shared").entryInfoList(QDir::Files)) {
            const QByteArray name = module.baseName().toUtf8();
            if (!files.contains(module)
                && (script.contains("\nfrom " + name + " import") || script.contains("\nimport " + name + '\n')))
                files << module;
        }
    }
    for (const QFileInfo& file : std::as_const(files)) {
        const QString copy = extracted + '/' + file.fileName();
        if (!QFile::copy(file.filePath(), copy) || !QFile::setPermissions(copy, QFile::ReadOwner | QFile::WriteOwner))
            return Error{ErrorCode::Storage,
                         Tr::tr("The built-in code could not be saved in %1.").arg(m_files.data.scratch())};
    }
    return addFolder({extracted, {}, false});
}

Result<SnapshotInfo> Snapshots::addAs(const Account& account, const QString& folder) const
{
    const QString copy = m_files.data.newScratchPath();
    const auto cleanUp = qScopeGuard([&copy] { removeTree(copy); });
    const Result<> copied = copyOut(account, folder + "/.", copy); // The folder itself may be a link.
    return copied ? addFolder({copy, {}, false}) : copied.error();
}

Result<SnapshotInfo> Snapshots::addClone(const Account& account, const QString& folder,
                                         const Result<QString>& commit) const
{
    Result<SnapshotInfo> info = commit ? addAs(account, folder) : commit.error();
    account.remove(folder);
    if (info)
        info->commit = *commit;
    return info;
}

QString Snapshots::driftOf(const JobSpec& spec) const
{
    if (m_files.accounts->isTeam() || !spec.code.startsWith('/') || folderOf(spec.snapshot).isEmpty())
        return {};
    const Result<QStringList> changes = changesSince({spec.code, spec.links()}, folderOf(spec.snapshot));
    if (changes && changes->isEmpty())
        return {};
    constexpr qsizetype named = 3;
    QStringList paths = changes ? changes->mid(0, named) : QStringList();
    if (changes && changes->size() > named)
        paths << Tr::tr("%1 more").arg(changes->size() - named);
    return Tr::tr("%1 has changed since the snapshot%2. This attempt runs the code as it was. To run the current code, "
                  "submit it again or use Copy & edit.")
        .arg(inQuotes(spec.code), paths.isEmpty() ? QString() : " (" + paths.join(", ") + ')');
}

QString Snapshots::folderOf(const QString& id) const
{
    static const QRegularExpression shape(R"(^s-[0-9a-f]{32}\z)");
    return shape.match(id).hasMatch() && QFileInfo::exists(m_files.snapshot(id)) ? m_files.snapshot(id) : QString();
}

QString Snapshots::builtInFolder(const QString& code)
{
    const QString name = code.mid(builtInCodePrefix.size());
    return code.startsWith(builtInCodePrefix) && QDir(":/templates").entryList(QDir::Dirs).contains(name)
               ? ":/templates/" + name
               : QString();
}

void Snapshots::discard(const QString& id) const
{
    if (const QString folder = folderOf(id), doomed = m_files.data.newScratchPath();
        !folder.isEmpty() && QDir().rename(folder, doomed))
        onWorkerThread([doomed] { removeTree(doomed); });
}

void Snapshots::discardUnclaimed(const JobStore& store) const
{
    for (const QFileInfo& folder : QDir(m_files.data.snapshots()).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot)) {
        if (folder.metadataChangeTime().addDays(1) < QDateTime::currentDateTime()
            && !store.usesSnapshot(folder.fileName()))
            discard(folder.fileName());
    }
}

} // namespace ty::server
