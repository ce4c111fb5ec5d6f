#include "app/server/jobs/files/Snapshots.h"

#include "app/common/system/Copy.h"
#include "app/server/host/Account.h"
#include "app/server/jobs/files/SealedFiles.h"
#include "app/server/jobs/files/SnapshotWriter.h"
#include "models/core/Background.h"
#include "models/core/Limits.h"
#include "models/core/Paths.h"
#include "models/core/Text.h"
#include "models/snapshot/CodeArchive.h"
#include "models/snapshot/CodeFolder.h"
#include "models/snapshot/GitRecord.h"

#include <QDir>
#include <QRegularExpression>
#include <QResource>
#include <QScopeGuard>
#include <QUuid>

#include <fcntl.h>
#include <future>
#include <unistd.h>

namespace ty::server {
namespace {

bool copyFileOut(const sys::File& source, const QString& to, const struct stat& status)
{
    const sys::File copy = sys::File::open(to.toStdString(), O_WRONLY | O_CREAT | O_EXCL);
    return source && copy && source.size() == status.st_size && sys::copyBytes(source, copy)
           && ::fchmod(copy.fd(), (status.st_mode & 0755) | 0600) == 0
           && ::futimens(copy.fd(), std::array{status.st_mtim, status.st_mtim}.data()) == 0;
}

/// Copies a folder of code, read as the account, into a new one of the server's, within the limits of a snapshot.
/// Whatever the account does to its folder meanwhile, nothing is written outside the copy. Blocks on the disk.
Result<> copyOut(const Account& account, const QString& from, const QString& to)
{
    QStringList entries{""};
    qint64 bytes = 0;
    for (qsizetype i = 0; i < entries.size(); ++i) {
        const QString entry = entries[i];
        const struct stat status = account.statusOf((from + entry).toStdString());
        bytes += S_ISREG(status.st_mode) ? std::min<qint64>(status.st_size, limits::snapshotBytes + 1) : 0;
        if (bytes > limits::snapshotBytes || entries.size() > limits::snapshotFiles)
            return codeError(snapshotLimits(), ErrorCode::TooLarge);

        const QByteArray target = (to + entry).toUtf8();
        bool copied = false;
        if (S_ISDIR(status.st_mode))
            copied = ::mkdir(target, 0755) == 0;
        else if (i > 0 && S_ISLNK(status.st_mode))
            copied = ::symlink(account.linkTarget(from + entry).toUtf8(), target) == 0;
        else if (i > 0)
            copied = copyFileOut(account.openRegular((from + entry).toStdString()), to + entry, status);
        if (!copied)
            return codeError(Tr::tr("%1 could not be copied.").arg(inQuotes('.' + entry)));
        for (const QString& name : S_ISDIR(status.st_mode) ? account.list(from + entry) : QStringList()) {
            if (!QStringList{"", ".", "..", ".git"}.contains(name) && !name.contains('/') && !name.contains(QChar(0)))
                entries << entry + '/' + name;
        }
    }
    return {};
}

/// A snapshot that is being made or removed. It lies beside the others, so that a rename completes it.
QString newDraftIn(const QString& snapshots)
{
    return snapshots + "/.draft-" + QUuid::createUuid().toString(QUuid::Id128);
}

/// Also removes the objects that no other snapshot uses.
void removeSnapshot(const QString& folder)
{
    const fs::path objects = fs::path(folder.toStdString()).parent_path() / run::objectsName;
    const sys::File file = sys::File::openRegular(folder.toStdString() + '/' + run::manifestName);
    const std::optional<run::Manifest> manifest = run::parseManifest(file.readAt(0, file.size()));
    removeTree(folder);
    if (!manifest) { // It was cut short, and may have any of them.
        std::error_code error;
        for (fs::directory_iterator object(objects, error), end; !error && object != end; object.increment(error))
            run::removeIfUnused(object->path());
        return;
    }
    for (const run::SnapshotEntry& entry : *manifest) {
        if (entry.hasObject())
            run::removeIfUnused(objects / entry.objectName());
    }
}

void writeManifest(const QString& snapshot, const run::Manifest& manifest)
{
    const std::string file = snapshot.toStdString() + '/' + run::manifestName;
    if (!sys::writeAtomically(file, run::serializeManifest(manifest)))
        throw fs::filesystem_error({}, file, std::error_code(errno, std::generic_category()));
    fs::permissions(file, static_cast<fs::perms>(0444));
}

bool isAsStored(const CodeEntry& now, const run::SnapshotEntry& stored, const fs::path& snapshot)
{
    if (stored.standsForSecretFile())
        return true;
    if (now.kind == CodeEntry::Kind::Link)
        return stored.kind == run::SnapshotEntry::Kind::Link && stored.content == now.source;
    return stored.matches(now.size, now.modifiedNs)
           || sys::haveSameBytes(sys::File::openRegular(now.source), sys::File::openRegular(snapshot / stored.path));
}

/// The files that have been added, removed or changed, apart from results and git's own.
QStringList changesSince(const std::vector<CodeEntry>& entries, const fs::path& snapshot)
{
    std::map<std::string, run::SnapshotEntry> unseen;
    for (const run::SnapshotEntry& stored : run::manifestOf(snapshot)) {
        if (stored.kind != run::SnapshotEntry::Kind::Folder)
            unseen.emplace(stored.path, stored);
    }
    QStringList changed;
    for (const CodeEntry& entry : entries) {
        const auto stored = unseen.extract(entry.path);
        if (entry.kind != CodeEntry::Kind::Folder && !entry.isResult
            && (!stored || !isAsStored(entry, stored.mapped(), snapshot)))
            changed << fromUtf8(entry.path.native());
    }
    for (const auto& [path, stored] : unseen)
        changed << fromUtf8(path);
    changed.removeIf([](const QString& path) { return ('/' + path).contains("/.git/"); });
    changed.sort();
    return changed;
}

} // namespace

// On a team server each member's runner copies the snapshot. The folder above cannot be listed, so only those who know
// the snapshot's random id find it.
Result<SnapshotInfo> Snapshots::add(const std::function<Result<run::Manifest>(const QString& draft)>& fill) const
{
    const QString snapshots = m_files.disks->current().snapshots();
    const QString draft = newDraftIn(snapshots);
    auto cleanUp = qScopeGuard([&draft] { removeSnapshot(draft); });
    try {
        const fs::path objects = snapshots.toStdString() + '/' + run::objectsName;
        if (fs::create_directory(objects))
            fs::permissions(objects, fs::perms::owner_all);
        run::Manifest manifest = TRY(fill(draft));
        TRY(secretFilesIn(manifest).checkFit());
        sealSecretFiles(draft, manifest, m_owner, m_vault);
        writeManifest(draft, manifest);

        SnapshotInfo info{.id = "s-" + draft.section('-', -1), .files = std::ssize(manifest)};
        for (const run::SnapshotEntry& entry : manifest)
            info.bytes += entry.size;
        fs::rename(draft.toStdString(), (snapshots + '/' + info.id).toStdString());
        cleanUp.dismiss();
        return info;
    } catch (const fs::filesystem_error& error) {
        if (!liesIn(fromUtf8(error.path1().native()), snapshots))
            return codeError(error);
        const bool isFull = error.code() == std::errc::no_space_on_device;
        const QString cause = isFull ? Tr::tr("the disk is full") : fromUtf8(error.code().message());
        return Error{ErrorCode::Storage, Tr::tr("The snapshot could not be saved in %1: %2.").arg(snapshots, cause)};
    }
}

Result<SnapshotInfo> Snapshots::addArchive(const QString& archiveFile) const
{
    return add([&archiveFile](const QString& draft) -> Result<run::Manifest> {
        TRY(unpackCode(archiveFile, draft));
        return storeInPlace(draft.toStdString());
    });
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

Result<SnapshotInfo> Snapshots::addFolder(const CodeFolder& code, const StillWanted& isWanted) const
{
    const CodeListing listing = TRY(listCode(code, isWanted));
    return add([&](const QString& draft) -> Result<run::Manifest> {
        if (std::optional<run::Manifest> manifest = storeEntries(listing.entries, draft.toStdString(), isWanted))
            return std::move(*manifest);
        return Error{ErrorCode::Cancelled, Tr::tr("Cancelled.")};
    });
}

Result<SnapshotInfo> Snapshots::addCode(const CodeFolder& code, const StillWanted& isWanted) const
{
    if (m_files.accounts->isTeam())
        return codeError(Tr::tr("The code in %1 has not been uploaded. If that is a template's folder on someone "
                                "else's computer, give “code” yourself. For a folder on the server, give “workdir”.")
                             .arg(inQuotes(code.path)));
    std::future<QString> commit = std::async(std::launch::async, commitOf, code.path);
    SnapshotInfo info = TRY(addFolder(code, isWanted));
    info.commit = commit.get();
    return info;
}

Result<SnapshotInfo> Snapshots::addBuiltIn(const BuiltInCode& code, const StillWanted& isWanted) const
{
    const QString extracted = m_files.data.newScratchPath();
    const auto cleanUp = qScopeGuard([&extracted] { removeTree(extracted); });
    QDir().mkpath(extracted);
    // A script gets the shared modules that it imports.
    QFileInfoList files = QDir(folderOf(code)).entryInfoList(QDir::Files);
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
    return addFolder({extracted, CodeFolder::Use::Whole}, isWanted);
}

Result<SnapshotInfo> Snapshots::addAs(const Account& account, const QString& folder) const
{
    const QString copy = m_files.data.newScratchPath();
    const auto cleanUp = qScopeGuard([&copy] { removeTree(copy); });
    TRY(copyOut(account, folder + "/.", copy)); // The folder itself may be a link.
    return addFolder({copy, CodeFolder::Use::Whole});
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
    if (m_files.accounts->isTeam() || !spec.code.as<LocalPath>() || folderOf(spec.snapshot).isEmpty())
        return {};
    const auto use = spec.isOnCluster() ? CodeFolder::Use::Elsewhere : CodeFolder::Use::Here;
    const Result<CodeListing> now = listCode(CodeFolder::of(spec, use));
    QStringList changes;
    try {
        if (now)
            changes = changesSince(now->entries, folderOf(spec.snapshot).toStdString());
    } catch (const fs::filesystem_error&) {
        return {}; // The attempt says what is wrong with its snapshot.
    }
    if (now && changes.isEmpty())
        return {};

    constexpr qsizetype named = 3;
    QStringList paths = changes.mid(0, named);
    if (changes.size() > named)
        paths << Tr::tr("%1 more").arg(changes.size() - named);
    return Tr::tr("%1 has changed since the snapshot%2. The job runs the code as it was. To run the current code, "
                  "submit it again or use Copy & edit.")
        .arg(inQuotes(spec.code.folder()), paths.isEmpty() ? QString() : " (" + paths.join(", ") + ')');
}

QString Snapshots::folderOf(const QString& id) const
{
    static const QRegularExpression shape(R"(^s-[0-9a-f]{32}\z)");
    return shape.match(id).hasMatch() && QFileInfo::exists(m_files.snapshot(id)) ? m_files.snapshot(id) : QString();
}

Snapshots Snapshots::sentBy(const QString& member) const
{
    Snapshots own = *this;
    own.m_owner = member;
    return own;
}

bool Snapshots::hasSealedFiles(const QString& id) const
{
    return !id.isEmpty() && QFileInfo::exists(m_files.snapshot(id) + '/' + sealedFilesName);
}

QStringList Snapshots::sealPlainSecrets(const QString& id) const
{
    const QString folder = folderOf(id);
    if (folder.isEmpty() || hasSealedFiles(id))
        return SealedFiles::of(folder, m_vault).contents.keys();
    run::Manifest manifest = run::manifestOf(folder.toStdString());
    const SealedFiles sealed = sealSecretFiles(folder, manifest, m_owner, m_vault);
    if (!sealed.contents.isEmpty())
        writeManifest(folder, manifest);
    return sealed.contents.keys();
}

QString Snapshots::folderOf(const BuiltInCode& code)
{
    return QDir(":/templates").entryList(QDir::Dirs).contains(code.name) ? ":/templates/" + code.name : QString();
}

void Snapshots::discard(const QString& id) const
{
    const QString folder = folderOf(id);
    if (const QString doomed = newDraftIn(QFileInfo(folder).path()); !folder.isEmpty() && QDir().rename(folder, doomed))
        onWorkerThread([doomed] { removeSnapshot(doomed); });
}

void Snapshots::discardUnclaimed(const JobStore& store) const
{
    for (const DataFolder& disk : m_files.disks->all()) {
        const QDir snapshots(disk.snapshots());
        for (const QFileInfo& draft : snapshots.entryInfoList({".draft-*"}, QDir::Dirs | QDir::Hidden))
            onWorkerThread([path = draft.filePath()] { removeSnapshot(path); });
        for (const QFileInfo& folder : snapshots.entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot)) {
            if (folder.metadataChangeTime().addDays(1) < QDateTime::currentDateTime()
                && !store.usesSnapshot(folder.fileName()))
                discard(folder.fileName());
        }
    }
}

} // namespace ty::server
