#include "models/client/transfer/Upload.h"

#include "models/core/Background.h"
#include "models/core/Limits.h"
#include "models/core/Text.h"

#include <QDir>
#include <QFileInfo>

#include <filesystem>

namespace ty {
namespace {

constexpr int uploadLanes = 4;
constexpr int mostRetries = 60;

struct Outgoing {
    QString source;
    FileEntry entry;        ///< With its path on the server.
    bool isPrivate = false; ///< Others cannot read it here, so they shall not there.
    qint64 stored = 0;
    bool onlyAsks = false; ///< The next piece is empty, since the server may have the file.
};

Error unreadable(const QString& path)
{
    return {ErrorCode::Invalid, Tr::tr("%1 could not be read, or changed while it was uploaded.").arg(inQuotes(path))};
}

Result<> gatherFiles(const std::filesystem::path& source, const QString& target, bool isPrivate, QList<Outgoing>& files,
                     const Cancelled& cancelled)
{
    const QFileInfo info(fromUtf8(source.native()));
    if (!isUtf8(source.native()))
        return Error{ErrorCode::Invalid, Tr::tr("The name of %1 is not UTF-8. Rename it, or upload it in an archive.")
                                             .arg(inQuotes(info.filePath()))};
    if (!info.isFile() && !info.isDir())
        return Error{ErrorCode::NotFound, (info.isSymLink() ? Tr::tr("The link %1 leads nowhere, or in a circle.")
                                                            : Tr::tr("There is no file or folder %1 on this computer."))
                                              .arg(inQuotes(info.filePath()))};
    if (!info.isReadable())
        return unreadable(info.filePath());
    isPrivate |= !info.permission(info.isDir() ? QFile::ExeOther : QFile::ReadOther);
    if (info.isFile()) {
        const Time modified = fromEpochMs(std::max<qint64>(info.lastModified().toMSecsSinceEpoch(), 0));
        files << Outgoing{
            info.filePath(), {target, FileKind::File, info.size(), modified, info.isExecutable()}, isPrivate};
        return {};
    }
    std::error_code error;
    for (std::filesystem::directory_iterator entry(source, error), end; !error && entry != end && !cancelled;
         entry.increment(error)) {
        TRY(gatherFiles(entry->path(), target + '/' + fromUtf8(entry->path().filename().native()), isPrivate, files,
                        cancelled));
    }
    return error ? unreadable(info.filePath()) : Result<>();
}

Result<QList<Outgoing>> filesToUpload(const QString& source, const QString& target, bool mayBeThere,
                                      const Cancelled& cancelled)
{
    QList<Outgoing> files;
    TRY(gatherFiles(QDir::cleanPath(source).toStdString(), target, false, files, cancelled));
    if (files.isEmpty())
        return Error{ErrorCode::Invalid, Tr::tr("The folder %1 has no files.").arg(inQuotes(source))};
    for (Outgoing& file : files)
        file.onlyAsks = mayBeThere || files.size() == 1;
    return files;
}

Result<QByteArray> pieceOf(const Outgoing& file)
{
    const qint64 length = file.onlyAsks ? 0 : std::min(file.entry.size - file.stored, limits::uploadPiece / 2);
    QFile source(file.source);
    const QByteArray bytes =
        source.open(QIODevice::ReadOnly) && source.seek(file.stored) ? source.read(length) : QByteArray();
    const qint64 modified = std::max<qint64>(source.fileTime(QFile::FileModificationTime).toMSecsSinceEpoch(), 0);
    if (!source.isOpen() || bytes.size() != length || modified != toEpochMs(file.entry.modifiedAt))
        return unreadable(file.source);
    return bytes;
}

/// What the lanes of one upload share.
struct Upload {
    Api& api;
    QString cluster;
    std::function<void(const UploadProgress&)> report;
    QList<Outgoing> waiting;
    UploadProgress progress;
    std::optional<Error> failure;

    void tell(bool isRetrying)
    {
        progress.isRetrying = isRetrying;
        if (report && !failure)
            report(UploadProgress(progress));
    }
};

Async<Result<>> sendFile(Owner owner, Upload& upload, Outgoing file)
{
    for (int retries = 0; !upload.failure;) {
        const QByteArray piece = CO_TRY(co_await inBackground([file] { return pieceOf(file); }).on(owner));
        const Result<UploadState> state =
            co_await upload.api.uploadPiece(file.entry, file.stored, piece, file.isPrivate, upload.cluster).on(owner);
        if (!state) {
            // A conflict is this upload's own last piece, on which the server still works.
            const ErrorCode code = state.error().code;
            if (++retries > mostRetries || (code != ErrorCode::Unreachable && code != ErrorCode::Conflict))
                co_return state.error();
            upload.tell(true);
            co_await delay(Duration(std::min(retries * 200, 3000))).on(owner);
            continue;
        }
        retries = 0;
        upload.progress.sentBytes += piece.size();
        upload.progress.bytes += state->bytes - file.stored;
        upload.progress.files += state->complete ? 1 : 0;
        file.stored = state->bytes;
        file.onlyAsks = false;
        upload.tell(false);
        if (state->complete)
            break;
    }
    co_return {};
}

Async<> runLane(Owner owner, std::shared_ptr<Upload> upload)
{
    while (!upload->waiting.isEmpty() && !upload->failure) {
        const Result<> sent = co_await sendFile(owner, *upload, upload->waiting.takeFirst());
        if (!sent && !upload->failure)
            upload->failure = sent.error();
    }
}

Async<Result<UploadProgress>> sendPath(Owner owner, std::shared_ptr<Upload> upload, QString source, QString target)
{
    const Result<Page<FileEntry>> there = co_await upload->api.paths({target, upload->cluster}).on(owner);
    if (!there && isClusterAway(there.error()))
        co_return there.error();
    const bool mayBeThere = there || there.error().code != ErrorCode::Invalid;
    const auto list = [=](const Cancelled& cancelled) { return filesToUpload(source, target, mayBeThere, cancelled); };
    upload->waiting = CO_TRY(co_await inBackground(list).on(owner));
    upload->progress.totalFiles = upload->waiting.size();
    for (const Outgoing& file : std::as_const(upload->waiting))
        upload->progress.totalBytes += file.entry.size;

    std::array<Async<>, uploadLanes> lanes;
    for (Async<>& lane : lanes)
        lane = runLane(owner, upload);
    for (Async<>& lane : lanes)
        co_await lane;
    if (upload->failure)
        co_return *upload->failure;
    co_return upload->progress;
}

} // namespace

QString UploadProgress::text() const
{
    QStringList parts{Tr::tr("%1 of %2").arg(formatSize(bytes), formatSize(totalBytes))};
    if (totalFiles > 1)
        parts << Tr::tr("%L1 of %L2 files").arg(files).arg(totalFiles);
    if (isRetrying)
        parts << Tr::tr("waiting for the server");
    return parts.join(" · ");
}

Call<UploadProgress> uploadPath(Api& api, const LocalPath& source, const RemotePath& target,
                                const std::function<void(const UploadProgress&)>& progress)
{
    return defer([=, &api](const Owner& owner) {
        return sendPath(owner, std::make_shared<Upload>(Upload{api, target.cluster, progress}), source.path,
                        target.path);
    });
}

} // namespace ty
