#include "models/client/transfer/Submit.h"

#include "models/client/transfer/Upload.h"
#include "models/core/Background.h"
#include "models/domain/spec/JobFields.h"
#include "models/snapshot/CodeArchive.h"
#include "models/snapshot/GitRecord.h"
#include "models/snapshot/Project.h"

#include <QCryptographicHash>
#include <QTemporaryDir>
#include <QTimer>
#include <QUuid>

namespace ty {
namespace {

struct Submission {
    Api& api;
    JobSpec spec;
    QString folder;
    SubmitProgress progress;
    QString series;

    void report(const QString& phrase) const
    {
        if (progress)
            progress(phrase);
    }
};

/// The temporary folder lasts until the last worker thread has let go of it.
struct CodeArchive {
    std::shared_ptr<QTemporaryDir> folder = std::make_shared<QTemporaryDir>();
    QString file = folder->filePath("code.tar");
};

/// Gives the commit of the code.
Async<Result<QString>> pack(Owner owner, const Submission& submission, JobSpec resolved, CodeArchive archive)
{
    if (!archive.folder->isValid())
        co_return Error{ErrorCode::Storage,
                        Tr::tr("No temporary folder could be made: %1.").arg(archive.folder->errorString())};
    const auto packed = std::make_shared<std::atomic<qint64>>(0);
    QTimer ticker;
    ticker.callOnTimeout(&ticker, [&] { submission.report(Tr::tr("Copying the code… %1").arg(formatSize(*packed))); });
    ticker.start(std::chrono::milliseconds(200));

    const CodeFolder code = CodeFolder::of(resolved, CodeFolder::Use::Elsewhere);
    const auto work = [code, archive, packed](const Cancelled& cancelled) -> Result<QString> {
        const CodeListing listing = TRY(listCode(code, [&cancelled] { return !cancelled; }));
        TRY(packCode(listing.entries, archive.file, [&](qint64 done, qint64) {
            *packed = done;
            return !cancelled;
        }));
        return commitOf(code.path);
    };
    co_return co_await inBackground(work).on(owner);
}

/// An archive goes under the name of its digest and with no time of its own, so that the upload of the same code goes
/// on where it stopped.
QString prepareForResuming(const QString& archive)
{
    QFile file(archive);
    QCryptographicHash digest(QCryptographicHash::Sha256);
    file.open(QIODevice::ReadWrite);
    digest.addData(&file);
    file.setPermissions(file.permissions() | QFile::ReadOther); // The server opens it again by itself.
    file.setFileTime(QDateTime::fromSecsSinceEpoch(1'000'000'000), QFile::FileModificationTime);
    return digest.result().toHex() + ".tar";
}

Async<Result<SnapshotInfo>> uploadInPieces(Owner owner, const Submission& submission, CodeArchive archive,
                                           QString uploads)
{
    constexpr int mostTries = 20;
    const QString name = co_await inBackground([archive] { return prepareForResuming(archive.file); }).on(owner);
    const auto tell = [submission](const UploadProgress& state) {
        submission.report(Tr::tr("Uploading the code… %1").arg(state.text()));
    };
    for (int tries = 1;; ++tries) {
        const Result<UploadProgress> sent =
            co_await uploadPath(submission.api, LocalPath{archive.file}, RemotePath{uploads + '/' + name}, tell)
                .on(owner);
        if (!sent)
            co_return Error{sent.error().code, sent.error().message};
        const Result<SnapshotInfo> snapshot = co_await submission.api.snapshotOfUpload(name).on(owner);
        // If it is not found, another submission of the same code has used it up.
        if (snapshot || snapshot.error().code != ErrorCode::NotFound || tries == mostTries)
            co_return snapshot;
    }
}

Async<Result<SnapshotInfo>> uploadCode(Owner owner, Submission& submission, JobSpec resolved, ServerInfo server)
{
    const CodeArchive archive;
    submission.spec.commit = CO_TRY(co_await pack(owner, submission, resolved, archive));
    if (server.isTeam() && !server.uploads.isEmpty())
        co_return co_await uploadInPieces(owner, submission, archive, server.uploads);
    submission.report(Tr::tr("Saving the copy of the code…"));
    co_return co_await submission.api.uploadSnapshot({archive.file}).on(owner);
}

/// For a server on another computer, which cannot read the job's folder: gives the spec a snapshot, if it has code
/// here.
Async<Result<>> sendCode(Owner owner, Submission& submission)
{
    Api& api = submission.api;
    JobSpec& spec = submission.spec;
    const auto needsUpload = [&spec] { return spec.code.as<LocalPath>() && spec.snapshot.isEmpty(); };
    if (spec.hasFolder() && !needsUpload())
        co_return {};
    const ServerInfo server = CO_TRY(co_await api.serverInfo().on(owner));
    if (!spec.hasFolder()) {
        const Page<LibraryItem> library = CO_TRY(co_await api.wholeLibrary().on(owner));
        spec = withCodeToUpload(spec, {library.items}, server.member, submission.folder);
    }
    if (!needsUpload())
        co_return {};

    JobSpec resolved = spec;
    if (server.isTeam()) { // Someone's personal server would look for the folder on its own disk.
        const JobPlan plan = CO_TRY(co_await api.plan(spec).on(owner));
        // The template may name these too.
        spec.link = plan.spec.link;
        spec.startIn = plan.spec.startIn;
        resolved = overlay(plan.spec, {.sweep = spec.sweep});
    }
    const Result<SnapshotInfo> snapshot = co_await uploadCode(owner, submission, resolved, server);
    if (!snapshot && snapshot.error().code == ErrorCode::Unreachable)
        co_return snapshot.error();
    if (!snapshot)
        co_return snapshot.error().orAt("code");
    spec.snapshot = snapshot->id;
    co_return {};
}

Async<Result<Job>> submit(Owner owner, Submission submission)
{
    constexpr int mostTries = 3;
    Api& api = submission.api;
    if (!api.locator().isPersonal()) {
        CO_TRY(co_await sendCode(owner, submission));
        submission.folder.clear();
    }
    const QByteArray key = QUuid::createUuid().toByteArray(QUuid::WithoutBraces);
    for (int tries = 1;; ++tries) {
        const Result<Job> job =
            co_await api.create(submission.spec, submission.folder, key, submission.series).on(owner);
        if (job || job.error().code != ErrorCode::Unreachable || isClusterAway(job.error()) || tries == mostTries)
            co_return job;
        CO_TRY(co_await api.locator().ensureRunning().on(owner));
    }
}

Async<Result<Job>> submitWithFreeName(Owner owner, Submission submission)
{
    submission.series = submission.spec.name;
    for (;;) {
        submission.spec.name =
            CO_TRY(co_await submission.api.freeName(submission.spec.project, submission.series).on(owner)).name;
        const Result<Job> job = co_await submit(owner, submission);
        if (job || job.error().code != ErrorCode::Conflict)
            co_return job;
    }
}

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
        && item->spec.code.as<LocalPath>())
        spec.code = item->spec.code;
    return spec;
}

Call<Job> submitJob(Api& api, const JobSpec& spec, const QString& folder, const SubmitProgress& progress)
{
    return defer([=, &api](const Owner& owner) { return submit(owner, {api, spec, folder, progress}); });
}

Call<Job> submitUnderFreeName(Api& api, const JobSpec& spec, const QString& folder, const SubmitProgress& progress)
{
    return defer([=, &api](const Owner& owner) { return submitWithFreeName(owner, {api, spec, folder, progress}); });
}

} // namespace ty
