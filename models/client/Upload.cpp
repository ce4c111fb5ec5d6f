#include "models/client/Upload.h"

#include "models/domain/Background.h"
#include "models/domain/Text.h"

#include <QDirIterator>
#include <QLocale>
#include <QTimer>

namespace ty {
namespace {

constexpr int uploadLanes = 4;
constexpr int mostRetries = 60;

struct Outgoing {
    QString source;
    FileEntry entry; ///< With its path on the server.
    qint64 stored = 0;
};

Error unreadable(const QString& path)
{
    return {ErrorCode::Invalid, Tr::tr("%1 could not be read, or changed while it was uploaded.").arg(inQuotes(path))};
}

Result<QList<Outgoing>> filesToUpload(const QString& source, const QString& target, const Cancelled& cancelled)
{
    const auto outgoing = [](const QFileInfo& file, const QString& path) {
        return Outgoing{file.filePath(),
                        {path, FileKind::File, file.size(),
                         fromEpochMs(std::max<qint64>(file.lastModified().toMSecsSinceEpoch(), 0)),
                         file.isExecutable()}};
    };
    const QFileInfo root(source);
    if (!root.isFile() && !root.isDir())
        return Error{ErrorCode::NotFound,
                     Tr::tr("There is no file or folder %1 on this computer.").arg(inQuotes(source))};
    if (!root.isReadable())
        return unreadable(source);
    if (root.isFile())
        return QList{outgoing(root, target)};

    QList<Outgoing> files;
    for (QDirIterator entries(source, QDir::Files | QDir::Dirs | QDir::Hidden | QDir::NoDotAndDotDot,
                              QDirIterator::Subdirectories | QDirIterator::FollowSymlinks);
         entries.hasNext() && !cancelled;) {
        const QFileInfo entry = entries.nextFileInfo();
        if (!entry.isReadable())
            return unreadable(entry.filePath());
        if (entry.isFile())
            files << outgoing(entry, target + '/' + QDir(source).relativeFilePath(entry.absoluteFilePath()));
    }
    if (files.isEmpty())
        return Error{ErrorCode::Invalid, Tr::tr("The folder %1 has no files.").arg(inQuotes(source))};
    return files;
}

Result<QByteArray> pieceOf(const Outgoing& file)
{
    // The first is small, since its answer may be that the server has it already.
    const qint64 length = std::min(file.entry.size - file.stored, file.stored == 0 ? 128 * KiB : 4 * MiB);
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
    Uploader(Api& api, std::function<void(const UploadProgress&)> report, QObject* owner,
             Call<UploadProgress>::Done done)
        : QObject(owner), m_api(api), m_report(std::move(report)), m_done(std::move(done))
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
                m_api.uploadPiece(file.entry, file.stored, *piece)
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
                                const std::function<void(const UploadProgress&)>& progress)
{
    return Call<UploadProgress>([=, &api](QObject* owner, const Call<UploadProgress>::Done& done) {
        auto* uploader = new Uploader(api, progress, owner, done);
        inBackground(
            uploader,
            [=](const Cancelled& cancelled) {
                return filesToUpload(QFileInfo(source).absoluteFilePath(), target, cancelled);
            },
            [uploader](const Result<QList<Outgoing>>& files) { uploader->start(files); });
    });
}

} // namespace ty
