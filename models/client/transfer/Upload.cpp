#include "models/client/transfer/Upload.h"

#include "models/core/Background.h"
#include "models/core/Limits.h"
#include "models/core/Text.h"

#include <QDir>
#include <QFileInfo>
#include <QPointer>
#include <QTimer>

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
    std::error_code fault;
    for (std::filesystem::directory_iterator entry(source, fault), end; !fault && entry != end && !cancelled;
         entry.increment(fault)) {
        if (Result<> gathered = gatherFiles(entry->path(), target + '/' + fromUtf8(entry->path().filename().native()),
                                            isPrivate, files, cancelled);
            !gathered)
            return gathered;
    }
    return fault ? unreadable(info.filePath()) : Result<>();
}

Result<QList<Outgoing>> filesToUpload(const QString& source, const QString& target, bool mayBeThere,
                                      const Cancelled& cancelled)
{
    QList<Outgoing> files;
    if (const Result<> gathered = gatherFiles(QDir::cleanPath(source).toStdString(), target, false, files, cancelled);
        !gathered)
        return gathered.error();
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

/// It goes with its owner.
class Uploader : public QObject {
public:
    Uploader(Api& api, QString cluster, std::function<void(const UploadProgress&)> report, QObject* owner,
             Call<UploadProgress>::Done done)
        : QObject(owner), m_api(api), m_cluster(std::move(cluster)), m_report(std::move(report)),
          m_done(std::move(done))
    {
    }

    void start(const Result<QList<Outgoing>>& files)
    {
        if (!files) {
            finish(files.error());
            return;
        }
        m_waiting = *files;
        m_progress.totalFiles = files->size();
        for (const Outgoing& file : *files)
            m_progress.totalBytes += file.entry.size;
        for (int lane = 0; lane < uploadLanes && !m_waiting.isEmpty(); ++lane)
            send(m_waiting.takeFirst(), 0);
    }

private:
    void send(const Outgoing& file, int retries)
    {
        inBackground(
            this, [file](const Cancelled&) { return pieceOf(file); },
            [=, this](const Result<QByteArray>& piece) {
                if (!piece || !m_done) {
                    finish(piece ? Error{} : piece.error());
                    return;
                }
                m_api.uploadPiece(file.entry, file.stored, *piece, file.isPrivate, m_cluster)
                    .then(this, [=, this](const Result<UploadState>& state) {
                        m_progress.sentBytes += state ? piece->size() : 0;
                        state ? proceed(file, *state) : retry(file, retries + 1, state.error());
                    });
            });
    }

    void retry(const Outgoing& file, int retries, const Error& error)
    {
        // A conflict is this upload's own last piece, on which the server still works.
        if (retries > mostRetries || (error.code != ErrorCode::Unreachable && error.code != ErrorCode::Conflict)) {
            finish(error);
            return;
        }
        QTimer::singleShot(std::min(retries * 200, 3000), this, [=, this] { send(file, retries); });
        report(true);
    }

    void proceed(Outgoing file, const UploadState& state)
    {
        m_progress.bytes += state.bytes - std::exchange(file.stored, state.bytes);
        m_progress.files += state.complete ? 1 : 0;
        file.onlyAsks = false;
        if (!state.complete)
            send(file, 0);
        else if (!m_waiting.isEmpty())
            send(m_waiting.takeFirst(), 0);
        const QPointer alive(this);
        report(false);
        if (alive && m_progress.files == m_progress.totalFiles)
            finish(m_progress);
    }

    void report(bool isRetrying)
    {
        m_progress.isRetrying = isRetrying;
        if (const auto tell = m_report; tell && m_done)
            tell(UploadProgress(m_progress));
    }

    void finish(const Result<UploadProgress>& outcome)
    {
        deleteLater();
        if (const Call<UploadProgress>::Done done = std::exchange(m_done, {}))
            done(outcome);
    }

    Api& m_api;
    QString m_cluster;
    std::function<void(const UploadProgress&)> m_report;
    Call<UploadProgress>::Done m_done;
    QList<Outgoing> m_waiting;
    UploadProgress m_progress;
};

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

Call<UploadProgress> uploadPath(Api& api, const QString& source, const QString& target,
                                const std::function<void(const UploadProgress&)>& progress, const QString& cluster)
{
    return Call<UploadProgress>([=, &api](QObject* owner, const Call<UploadProgress>::Done& done) {
        auto* uploader = new Uploader(api, cluster, progress, owner, done);
        api.paths(target, cluster).then(uploader, [=](const Result<Page<FileEntry>>& there) {
            if (!there && isClusterAway(there.error())) {
                uploader->start(there.error());
                return;
            }
            const bool mayBeThere = there || there.error().code != ErrorCode::Invalid;
            inBackground(
                uploader,
                [=](const Cancelled& cancelled) { return filesToUpload(source, target, mayBeThere, cancelled); },
                [uploader](const Result<QList<Outgoing>>& files) { uploader->start(files); });
        });
    });
}

} // namespace ty
