#include "models/client/transfer/Download.h"

#include "models/client/transfer/LocalFiles.h"
#include "models/core/Text.h"

#include <QDir>
#include <QSaveFile>

namespace ty {
namespace {

/// It goes with its owner, and then leaves no half of a file.
class Downloader : public QObject {
public:
    using Progress = std::function<void(const DownloadState&)>;

    Downloader(Api& api, QString job, QString path, QString target, Progress progress, QObject* owner,
               Call<DownloadState>::Done done)
        : QObject(owner), m_api(api), m_job(std::move(job)), m_path(std::move(path)), m_target(std::move(target)),
          m_progress(std::move(progress)), m_done(std::move(done))
    {
    }

    void start(FileScope scope)
    {
        m_api.files(m_job, m_path, true, scope).then(this, [this](const Result<Page<FileEntry>>& listed) {
            if (!listed) {
                finish(listed.error());
                return;
            }
            m_left = listed->items;
            for (const FileEntry& entry : std::as_const(m_left))
                m_state.totalBytes += entry.size;
            if (m_left.value(0).path != m_path || m_left.isEmpty())
                m_left.prepend({m_path, FileKind::Folder});
            proceed();
        });
    }

private:
    void proceed()
    {
        while (!m_left.isEmpty()) {
            const FileEntry entry = m_left.takeFirst();
            const QString place = QDir::cleanPath(m_target + '/' + entry.path.mid(m_path.size()));
            if (entry.kind == FileKind::Other || !entry.path.startsWith(m_path)
                || entry.path.split('/').contains("..")) {
                m_state.passedOver << entry.path;
            } else if (entry.kind == FileKind::File) {
                fetch(entry, place);
                return;
            } else if (!QDir().mkpath(place)) {
                finish(Error{ErrorCode::Storage, Tr::tr("The folder %1 could not be made.").arg(inQuotes(place))});
                return;
            }
        }
        finish(m_state);
    }

    void fetch(const FileEntry& entry, const QString& place)
    {
        auto* file = new QSaveFile(place, this);

        if (!file->open(QIODevice::WriteOnly)) {
            finish(writeFault(*file));
            return;
        }
        const auto take = [this, file](const QByteArray& bytes) {
            m_state.bytes += bytes.size();
            if (m_progress)
                m_progress(m_state);
            return file->write(bytes) == bytes.size() ? Result<>() : writeFault(*file);
        };
        m_api.fileBytes(m_job, entry.path, entry.size, take).then(this, [=, this](const Result<>& sent) {
            if (!sent || file->pos() != entry.size) {
                finish(sent ? Error{ErrorCode::Conflict, Tr::tr("%1 did not arrive whole. The job may be rewriting it.")
                                                             .arg(inQuotes(entry.path))}
                            : sent.error());
                return;
            }
            if (entry.isExecutable)
                file->setPermissions(file->permissions() | QFile::ExeOwner);
            if (!file->commit()) {
                finish(writeFault(*file));
                return;
            }
            file->deleteLater();
            ++m_state.files;
            proceed();
        });
    }

    void finish(const Result<DownloadState>& result)
    {
        qDeleteAll(findChildren<QSaveFile*>());
        deleteLater();
        std::exchange(m_done, {})(result);
    }

    Api& m_api;
    QString m_job;
    QString m_path;
    QString m_target;
    Progress m_progress;
    Call<DownloadState>::Done m_done;
    QList<FileEntry> m_left;
    DownloadState m_state;
};

} // namespace

Call<DownloadState> downloadJobFiles(Api& api, const QString& job, const QString& path, FileScope scope,
                                     const QString& target, const std::function<void(const DownloadState&)>& progress)
{
    const QString clean = path.contains("..") ? path : path == "." ? QString() : QDir::cleanPath(path);
    return Call<DownloadState>([=, &api](QObject* owner, const Call<DownloadState>::Done& done) {
        (new Downloader(api, job, clean, target, progress, owner, done))->start(scope);
    });
}

} // namespace ty
