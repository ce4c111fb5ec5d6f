#include "app/server/engines/remote/TaskMirror.h"

#include "models/core/Paths.h"
#include "models/core/Text.h"

#include <QDir>

namespace ty::server {

QList<FilePart> recordPartsOf(const run::RunFolder& folder)
{
    return {{folder.result()}, {folder.lost()}, {folder.claim()}, {folder.events()}, {folder.progress()},
            {folder.paused()}, {folder.exit()}, {folder.stop()},  {folder.pause()}};
}

TaskReport reportFrom(const TaskKey& key, const QList<FileContent>& records)
{
    TaskReport report{key.job, key.toString().toStdString()};
    const run::Claim claim = run::parse<run::Claim>(records[ClaimFile].bytes).value_or(run::Claim{});
    report.node = fromUtf8(claim.node).left(200);
    report.gpus = {claim.gpus.begin(), claim.gpus.end()};
    report.events = eventsIn(records[EventsFile].bytes);
    report.progress = run::parse<run::Progress>(records[ProgressFile].bytes).value_or(run::Progress{});
    report.isPaused = records[PausedFile].exists();
    report.exit = run::parse<run::TaskResult>(records[ExitFile].bytes);
    if (const std::optional<run::TaskResult> result = run::parse<run::TaskResult>(records[ResultFile].bytes)) {
        report.end = TaskReport::End::Recorded;
        report.result = *result;
    } else if (records[LostFile].exists()) {
        report.end = records[ClaimFile].exists() ? TaskReport::End::RunnerLost : TaskReport::End::NoRunner;
        report.result.timeMs = toEpochMs(records[LostFile].modified);
    }
    return report;
}

void deliverOrders(const Job& job, const run::RunFolder& folder, const QList<FileContent>& records,
                   const Account& account)
{
    const std::string stop = job.current().skipsGrace ? run::stopAtOnce : "";
    if (job.status() == JobStatus::Stopping && (!records[StopFile].exists() || records[StopFile].bytes != stop)
        && account.makeFolders(fromUtf8(folder.path)))
        account.writeAtomically(folder.stop(), stop);
    if (const bool pauses = job.current().pauseRequested; pauses != records[PauseFile].exists()) {
        if (pauses)
            account.writeAtomically(folder.pause(), "");
        else
            account.remove(fromUtf8(folder.pause()));
    }
}

QList<MirroredFile> logFilesOf(const Job& job, const TaskKey& key, const JobFiles& files)
{
    const TaskFolder here = files.runFolder(key);
    const run::RunFolder there = files.runFolderAtWork(job, key);
    return {{there.logTimes(), here.logTimes(), here.owner},
            {there.log(), here.log(), here.owner, MirroredFile::Kind::Log},
            {there.samples(), here.samples(), here.owner},
            {there.store(), here.store(), here.owner},
            {there.eventFiles(), here.eventFiles(), here.owner}};
}

QList<MirroredFile> eventFilesOf(const Job& job, const TaskKey& key, const JobFiles& files)
{
    const TaskFolder here = files.runFolder(key);
    QStringList paths = fromUtf8(here.read(here.eventFiles()).readAt(0, MiB)).split(QChar(0));
    paths.removeLast();
    paths.removeDuplicates();
    QList<MirroredFile> mirrored;
    for (const QString& path : std::as_const(paths)) {
        if (isAbsolute(path) && path == QDir::cleanPath(path) && !path.contains("/../"))
            mirrored << MirroredFile{path.toStdString(), files.copyOf(job, path).toStdString(), here.owner,
                                     MirroredFile::Kind::MayStartAnew};
    }
    return mirrored;
}

} // namespace ty::server
