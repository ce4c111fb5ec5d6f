#include "app/server/engines/slurm/SnapshotSending.h"

#include "app/common/protocol/Snapshot.h"
#include "app/server/engines/remote/Mirror.h"
#include "app/server/engines/slurm/Replies.h"
#include "app/server/host/ContentDigest.h"
#include "models/core/Refusals.h"
#include "models/snapshot/CodeArchive.h"

#include <QCryptographicHash>
#include <QFile>
#include <QScopeGuard>

namespace ty::server {

namespace {

/// A folder that is there is whole, since it gets its name last.
constexpr const char* unpackSnapshot = R"(if [ ! -d "$1" ]; then
draft=$(mktemp -d "$1.XXXXXX") && tar -xmpf "$2" -C "$draft" --no-same-owner && "$3" complete "$draft" && mv -T "$draft" "$1"
rm -rf "$draft"; fi
rm -f "$2"; [ -d "$1" ])";

/// Goes on where an earlier try was cut off.
Result<> sendArchive(const ClusterAccount& account, const QString& file, const QString& to)
{
    const sys::File source = sys::File::openRegular(file.toStdString());
    QCryptographicHash hash(QCryptographicHash::Sha256);
    for (qint64 at = 0; at < source.size(); at += MiB)
        hash.addData(source.readAt(at, MiB));
    const qint64 identity = hash.result().toHex().left(8).toLongLong(nullptr, 16) * 100;
    for (qint64 offset = 0;;) {
        const run::Reply reply =
            account.storePiece(to, offset, source.readAt(offset, 2 * MiB), source.size(), identity, 0600);
        if (reply.error != 0) // A sender that was cut off may still hold the file.
            return failureAt(account, to, reply.error == EWOULDBLOCK ? Account::unreachable : reply.error);
        if (reply.number(1) == 1)
            return {};
        offset = reply.number(0);
    }
}

/// A snapshot of store format 9 has no digests yet.
Result<run::Manifest> manifestWithContents(const std::filesystem::path& snapshot)
{
    try {
        run::Manifest manifest = run::manifestOf(snapshot);
        for (run::SnapshotEntry& entry : manifest) {
            if (entry.size > 0 && !entry.hasObject())
                entry.content = contentOf(snapshot / entry.path);
        }
        return manifest;
    } catch (const std::filesystem::filesystem_error& error) {
        return codeError(error);
    }
}

/// The folders, and the files that the cluster lacks. Nothing if it does not answer.
std::optional<std::vector<CodeEntry>> entriesToSend(const ClusterAccount& account, const run::Manifest& manifest,
                                                    const std::filesystem::path& snapshot)
{
    const std::string objects = account.storage().snapshots().toStdString() + '/' + run::objectsName + '/';
    QList<FilePart> questions;
    for (const run::SnapshotEntry& entry : manifest) {
        if (entry.hasObject())
            questions << FilePart{objects + entry.objectName(), 0, 0};
    }
    const std::optional<QList<FileContent>> answers = readParts(account, questions);
    if (!answers)
        return std::nullopt;

    std::vector<CodeEntry> entries;
    for (qsizetype next = 0; const run::SnapshotEntry& entry : manifest) {
        const bool isThere = entry.hasObject() && answers->at(next++).size == entry.size;
        if (entry.kind == run::SnapshotEntry::Kind::Folder)
            entries.push_back({CodeEntry::Kind::Folder, entry.path});
        else if (entry.kind == run::SnapshotEntry::Kind::File && !isThere)
            entries.push_back({CodeEntry::Kind::File, entry.path, snapshot / entry.path, 0600, entry.size});
    }
    return entries;
}

} // namespace

Error failureAt(const ClusterAccount& account, const QString& path, int error)
{
    if (error == Account::unreachable)
        return account.unreachableError();
    return {ErrorCode::Storage, Tr::tr("%1 could not be written on %2: %3.")
                                    .arg(path, account.cluster(), fromUtf8(std::generic_category().message(error)))};
}

Result<QString> sendSnapshot(const ClusterAccount& account, const JobFiles& files, const QString& id)
{
    const std::filesystem::path snapshot = files.snapshot(id).toStdString();
    const run::Manifest manifest = TRY(!sys::exists(snapshot) ? codeError(Tr::tr("The copy of its code is gone."))
                                                              : manifestWithContents(snapshot));
    // By what is in it, so that unchanged code is there once however often it is submitted.
    const std::string manifestText = run::serializeManifest(manifest);
    const QByteArray digest = QCryptographicHash::hash(manifestText, QCryptographicHash::Sha256).toHex().left(32);
    const QString folder = account.storage().snapshots() + "/code-" + digest;
    if (account.inspect(folder).kind == PathInfo::Kind::Folder) {
        account.stamp(folder, now(), 0700); // Keeps it from being pruned.
        return folder;
    }

    std::optional<std::vector<CodeEntry>> entries = entriesToSend(account, manifest, snapshot);
    if (!entries)
        return account.unreachableError();
    const QString archive = files.data.newScratchPath();
    const std::string manifestFile = archive.toStdString() + ".manifest";
    const auto cleanUp = qScopeGuard([&] {
        QFile::remove(archive);
        QFile::remove(fromUtf8(manifestFile));
    });
    if (!sys::writeAtomically(manifestFile, manifestText))
        return Error{ErrorCode::Storage, notWritten(files.data.scratch(), fromUtf8(sys::lastErrorText()))};
    entries->push_back({CodeEntry::Kind::File, run::manifestName, manifestFile, 0600, std::ssize(manifestText)});
    const Result<> packed = packCode(*entries, archive);
    TRY(packed ? sendArchive(account, archive, folder + ".tar") : packed);

    const CommandResult result = account.execute(
        {"sh", "-c", unpackSnapshot, "sh", folder, folder + ".tar", account.runner()}, std::chrono::minutes(30));
    if (!result.wasReached)
        return account.unreachableError();
    if (!result.isSuccess())
        return Error{ErrorCode::Storage, Tr::tr("The code could not be unpacked on %1: %2")
                                             .arg(account.cluster(), slurm::complaintIn(result.errors))};
    return folder;
}

} // namespace ty::server
