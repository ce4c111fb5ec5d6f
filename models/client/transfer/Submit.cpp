#include "models/client/transfer/Submit.h"

#include "models/client/transfer/Upload.h"
#include "models/core/Background.h"
#include "models/domain/spec/JobFields.h"
#include "models/core/Limits.h"
#include "models/snapshot/CodeArchive.h"
#include "models/snapshot/GitRecord.h"
#include "models/snapshot/Project.h"

#include <QCryptographicHash>
#include <QDir>
#include <QTemporaryDir>
#include <QTimer>
#include <QUuid>

namespace ty {
namespace {

/// The steps of one submission. It goes with its owner.
class Submitter : public QObject {
public:
    Submitter(Api& api, JobSpec spec, QString folder, SubmitProgress progress, QObject* owner, Call<Job>::Done done,
              QString series = {})
        : QObject(owner), m_api(api), m_spec(std::move(spec)), m_folder(std::move(folder)),
          m_progress(std::move(progress)), m_done(std::move(done)), m_series(std::move(series))
    {
    }

    void start()
    {
        const bool isHere = m_api.locator().isPersonal(); // Then the server reads the folder itself.
        if (!isHere && !m_spec.hasFolder() && !std::exchange(m_hasLookedForCode, true)) {
            findCode();
        } else if (isHere || !m_spec.code.startsWith('/') || !m_spec.snapshot.isEmpty()) {
            create();
        } else {
            m_api.serverInfo().then(this, [this](const Result<ServerInfo>& server) {
                if (!server) {
                    finish(server.error());
                    return;
                }
                // Someone's personal server would look for the folder on its own disk.
                m_uploads = server->isTeam() ? server->uploads : QString();
                server->isTeam() ? check() : pack(m_spec);
            });
        }
    }

private:
    void findCode()
    {
        m_api.serverInfo().then(this, [this](const Result<ServerInfo>& server) {
            m_api.wholeLibrary().then(this, [this, server](const Result<Page<LibraryItem>>& page) {
                if (!server || !page) {
                    finish(server ? page.error() : server.error());
                    return;
                }
                m_spec = withCodeToUpload(m_spec, {page->items}, server->member, m_folder);
                start();
            });
        });
    }

    void check()
    {
        m_api.plan(m_spec).then(this, [this](const Result<JobPlan>& plan) {
            if (!plan) {
                finish(plan.error());
                return;
            }
            // The template may name these too.
            m_spec.link = plan->spec.link;
            m_spec.startIn = plan->spec.startIn;
            pack(overlay(plan->spec, {.sweep = m_spec.sweep}));
        });
    }

    void pack(const JobSpec& resolved)
    {
        const auto packed = std::make_shared<std::atomic<qint64>>(0);
        auto* ticker = new QTimer(this);
        connect(ticker, &QTimer::timeout, this,
                [this, packed] { report(Tr::tr("Copying the code… %1").arg(formatSize(*packed))); });
        ticker->start(std::chrono::milliseconds(200));
        const auto work = [code = CodeFolder::of(resolved, CodeFolder::Use::Elsewhere),
                           scratch = m_scratch = std::make_shared<QTemporaryDir>(),
                           packed](const Cancelled& cancelled) -> Result<QString> {
            if (!scratch->isValid())
                return Error{ErrorCode::Storage,
                             Tr::tr("No temporary folder could be made: %1.").arg(scratch->errorString())};
            const Result<CodeListing> listing = listCode(code, [&cancelled] { return !cancelled; });
            if (!listing)
                return listing.error();
            const Result<> result = packCode(listing->entries, scratch->filePath("code.tar"), [&](qint64 done, qint64) {
                *packed = done;
                return !cancelled;
            });
            return result ? Result(commitOf(code.path)) : result.error();
        };
        inBackground(this, work, [this, ticker](const Result<QString>& commit) {
            ticker->stop();
            m_spec.commit = commit ? *commit : QString();
            commit && !m_uploads.isEmpty() ? uploadInPieces() : commit ? upload() : failAtCode(commit.error());
        });
    }

    void upload()
    {
        report(Tr::tr("Saving the copy of the code…"));
        m_api.uploadSnapshot(m_scratch->filePath("code.tar")).then(this, [this](const Result<SnapshotInfo>& snapshot) {
            take(snapshot);
        });
    }

    /// Under the name of its digest and with no time of its own, so that the same code goes on where it stopped.
    void uploadInPieces()
    {
        const QString archive = m_scratch->filePath("code.tar");
        const auto digestOf = [archive, keptAlive = m_scratch](const Cancelled&) {
            QFile file(archive);
            QCryptographicHash digest(QCryptographicHash::Sha256);
            file.open(QIODevice::ReadWrite);
            digest.addData(&file);
            file.setPermissions(file.permissions() | QFile::ReadOther); // The server opens it again by itself.
            file.setFileTime(QDateTime::fromSecsSinceEpoch(1'000'000'000), QFile::FileModificationTime);
            return QString(digest.result().toHex() + ".tar");
        };
        inBackground(this, digestOf, [this, archive](const QString& name) {
            const auto tell = [this](const UploadProgress& state) {
                report(Tr::tr("Uploading the code… %1").arg(state.text()));
            };
            uploadPath(m_api, archive, m_uploads + '/' + name, tell)
                .then(this, [this, name](const Result<UploadProgress>& sent) {
                    sent ? snapshotUpload(name) : take(Error{sent.error().code, sent.error().message});
                });
        });
    }

    void snapshotUpload(const QString& name)
    {
        m_api.snapshotOfUpload(name).then(this, [this](const Result<SnapshotInfo>& snapshot) {
            // Another submission of the same code has used it up.
            const bool isGone = !snapshot && snapshot.error().code == ErrorCode::NotFound;
            m_uploadTries += isGone ? 1 : 0;
            if (isGone && m_uploadTries < 20)
                uploadInPieces();
            else
                take(snapshot);
        });
    }

    void take(const Result<SnapshotInfo>& snapshot)
    {
        m_scratch->remove();
        if (!snapshot) {
            failAtCode(snapshot.error());
            return;
        }
        m_spec.snapshot = snapshot->id;
        create();
    }

    void create()
    {
        const QString folder = m_api.locator().isPersonal() ? m_folder : QString();
        m_api.create(m_spec, folder, m_key, m_series).then(this, [this](const Result<Job>& job) {
            if (job || job.error().code != ErrorCode::Unreachable || isClusterAway(job.error()) || m_tries == 2) {
                finish(job);
                return;
            }
            ++m_tries;
            m_api.locator().ensureRunning().then(
                this, [this](const Result<>& running) { running ? create() : finish(running.error()); });
        });
    }

    void report(const QString& phrase) const
    {
        if (m_progress)
            m_progress(phrase);
    }

    void failAtCode(const Error& error) { finish(error.code == ErrorCode::Unreachable ? error : error.orAt("code")); }

    void finish(const Result<Job>& job)
    {
        deleteLater();
        std::exchange(m_done, {})(job);
    }

    Api& m_api;
    JobSpec m_spec;
    QString m_folder;
    QString m_uploads; ///< On a team server.
    SubmitProgress m_progress;
    Call<Job>::Done m_done;
    QString m_series;
    QByteArray m_key = QUuid::createUuid().toByteArray(QUuid::WithoutBraces);
    std::shared_ptr<QTemporaryDir> m_scratch;
    int m_tries = 0;
    int m_uploadTries = 0;
    bool m_hasLookedForCode = false;
};

} // namespace

JobSpec withCodeToUpload(JobSpec spec, const Library& library, const Member& member, const QString& folder)
{
    const QString project = spec.project.isEmpty() ? member.usualProject() : spec.project;
    QList<FieldError> reportedByTheServer;
    const JobSpec resolved = library.resolve(overlay(spec, {.project = project}), reportedByTheServer);
    if (!resolved.hasFolder())
        return folder.isEmpty() ? spec : withProject(spec, resolved, folder);
    // Only one's own: another member's template must not choose what leaves this computer.
    const LibraryItem* item = library.find(LibraryKind::Template, spec.templateName, project);
    if (!spec.hasFolder() && item && !item->owner.isEmpty() && item->owner == member.name
        && item->spec.code.startsWith('/'))
        spec.code = item->spec.code;
    return spec;
}

Call<Job> submitJob(Api& api, const JobSpec& spec, const QString& folder, const SubmitProgress& progress)
{
    return Call<Job>([=, &api](QObject* owner, const Call<Job>::Done& done) {
        (new Submitter(api, spec, folder, progress, owner, done))->start();
    });
}

Call<Job> submitUnderFreeName(Api& api, const JobSpec& spec, const QString& folder, const SubmitProgress& progress)
{
    return Call<Job>([=, &api](QObject* owner, const Call<Job>::Done& done) {
        api.freeName(spec.project, spec.name).then(owner, [=, &api](const Result<FreeName>& free) {
            if (!free) {
                done(free.error());
                return;
            }
            JobSpec named = spec;
            named.name = free->name;
            const auto take = [=, &api](const Result<Job>& job) {
                if (!job && job.error().code == ErrorCode::Conflict)
                    submitUnderFreeName(api, spec, folder, progress).then(owner, done);
                else
                    done(job);
            };
            (new Submitter(api, named, folder, progress, owner, take, spec.name))->start();
        });
    });
}

} // namespace ty
