#include "app/server/curves/JobCurves.h"

#include "app/common/system/File.h"
#include "app/server/host/LogFolders.h"
#include "app/server/telemetry/MergedLog.h"
#include "models/core/Text.h"

#include <QDir>

#include <cstring>

namespace ty::server {
namespace {

double secondsOf(Time time)
{
    return static_cast<double>(toEpochMs(time)) / 1000;
}

} // namespace

JobCurves::Reading JobCurves::read(const Job& job, const Wanted& wanted, const std::atomic_bool& cancelled)
{
    const std::scoped_lock lock(m_mutex);
    if (wanted.attempt == 0 || wanted.attempt >= job.attempts.size())
        return readUpTo(job, wanted, cancelled);
    m_until = job.attempts[wanted.attempt].queuedAt;
    for (const Attempt& later : job.attempts.sliced(wanted.attempt)) {
        for (const QString& path : newlyListedFiles(job, later))
            m_laterFiles << path;
    }
    Job earlier = job;
    earlier.attempts.resize(wanted.attempt);
    return readUpTo(earlier, wanted, cancelled);
}

/// The points of a running attempt bear the time of a clock that may have been set back since its start.
Time JobCurves::startOf(const Attempt& attempt)
{
    if (!attempt.startedAt)
        return now();
    Time& start = m_starts.try_emplace(attempt.number, *attempt.startedAt).first->second;
    if (holdsResources(attempt.status) && now() < start - std::chrono::seconds(10))
        start = now() - std::chrono::minutes(1);
    return start;
}

JobCurves::Reading JobCurves::readUpTo(const Job& job, const Wanted& wanted, const std::atomic_bool& cancelled)
{
    const bool canRead = !m_files.accountOf(job).error(); // Or what is missing would be taken for absent.
    if (canRead) {
        findEventFiles(job);
        m_eventFiles.update(cancelled);
    }
    QList<CurveMerger::Part> parts = m_eventFiles.parts();
    const bool hasEvents =
        std::ranges::any_of(parts, [](const CurveMerger::Part& part) { return !part.segment->points.isEmpty(); });

    if (std::exchange(m_patterns, job.spec.curvePatterns) != job.spec.curvePatterns)
        m_logs.clear();
    const bool drawsLogs = !hasEvents || !m_patterns.isEmpty();
    if (canRead && (drawsLogs || wanted.progress))
        readLogs(job, !drawsLogs, cancelled);
    TrainingProgress logged;
    for (auto& [key, log] : m_logs) {
        for (Segment* segment : log.curves.segments(hasEvents))
            parts << CurveMerger::Part{key.second, segment};
        if (key == std::pair(job.current().number, job.current().tasks.value(0).name))
            logged = log.curves.progress();
    }
    m_merger.update(parts);

    Reading reading{.warnings = m_eventFiles.warnings(), .runs = m_eventFiles.runs()};
    if (wanted.progress) {
        const double since = secondsOf(startOf(job.current()));
        reading.progress = withCurves(logged, m_merger, TrainingPlan::of(job.commandLine), since);
        reading.divergence = divergenceOf(m_merger, since, m_checkedLosses);
    }
    if (wanted.curvesSince) {
        reading.curves = m_merger.since(*wanted.curvesSince);
        if (hasEvents)
            reading.curves.source = CurveSource::EventFiles;
        else if (m_merger.curves().empty())
            reading.curves.source = CurveSource::None;
        else
            reading.curves.source = CurveSource::Log;
        reading.curves.warnings = reading.warnings;
    }
    return reading;
}

QStringList JobCurves::newlyListedFiles(const Job& job, const Attempt& attempt)
{
    QStringList files;
    for (const Task& task : attempt.tasks) {
        const TaskFolder folder = m_files.runFolder({job.id, attempt.number, task.name});
        const std::string list = folder.eventFiles();
        qint64& taken = m_listedBytes[fromUtf8(list)];
        const QByteArray paths = QByteArray::fromStdString(folder.read(list).readAt(taken, 4 * MiB));
        taken += paths.lastIndexOf('\0') + 1;
        for (const QByteArray& path : paths.first(paths.lastIndexOf('\0') + 1).split('\0')) {
            files << QString::fromUtf8(path);
            m_keptFiles.insert(files.last(), folder.keptEventFile(path.toStdString()));
        }
    }
    return files;
}

/// An event file's name has the second at which it was created.
bool JobCurves::isFromLaterAttempt(const QString& path) const
{
    if (!m_until)
        return false;
    const double createdAt = path.section("tfevents.", -1).section('.', 0, 0).toDouble();
    return m_laterFiles.contains(path) || createdAt > secondsOf(*m_until);
}

void JobCurves::findEventFiles(const Job& job)
{
    for (const Attempt& attempt : job.attempts) {
        for (const QString& path : newlyListedFiles(job, attempt))
            addEventFile(job, path);
    }
    // A runner looks only so far, and an older one not at all.
    const int ended = job.current().number - (hasEnded(job.status()) ? 0 : 1);
    if (std::exchange(m_walkedAfter, ended) == ended || job.spec.isOnCluster())
        return;
    for (const QString& folder : {job.outputFolder, job.checkpointFolder}) {
        for (const QString& path : m_files.accountOf(job).filesBelow(folder, "tfevents")) {
            if (!isFromLaterAttempt(path))
                addEventFile(job, path);
        }
    }
}

/// A run is named as TensorBoard would name it, had it been started in the job's folder that holds the file.
void JobCurves::addEventFile(const Job& job, const QString& path)
{
    const QString folder = path.section('/', 0, -2);
    if (!path.section('/', -1).contains("tfevents") || path != QDir::cleanPath(path))
        return;
    QStringList roots = QStringList{job.outputFolder, job.checkpointFolder, job.workFolder}
                        + namedLogFolders(job, m_files.accountOf(job).home());
    if (job.spec.isOnCluster()) // The copy is the job's own, wherever the home on the cluster is.
        roots << folder.section('/', 0, -2);
    const auto root =
        std::ranges::find_if(roots, [&folder](const QString& root) { return (folder + '/').startsWith(root + '/'); });
    if (root == roots.end())
        return;
    if (!m_runOfFolder.contains(folder)) {
        const QString run = folder == *root ? "." : folder.sliced(root->size() + 1);
        m_runOfFolder.insert(
            folder, m_runOfFolder.key(run).isEmpty() ? run : QDir::cleanPath(root->section('/', -1) + '/' + run));
    }
    m_eventFiles.add(
        m_files.copyOf(job, path), m_runOfFolder[folder],
        [&account = m_files.accountOf(job), kept = m_keptFiles.value(path)](const QString& file, int flags) {
            if (sys::File original = account.open(file.toStdString(), flags); original || kept.empty())
                return original.release();
            return account.open(kept, flags).release();
        });
}

void JobCurves::readLogs(const Job& job, bool onlyLatest, const std::atomic_bool& cancelled)
{
    QList<CurvePattern> patterns;
    for (const QString& expression : std::as_const(m_patterns)) {
        if (const Result<CurvePattern> pattern = CurvePattern::parse(expression))
            patterns << *pattern;
    }
    for (const Attempt& attempt : onlyLatest ? QList{job.current()} : job.attempts) {
        for (const Task& task : attempt.tasks) {
            const auto entry = m_logs.try_emplace({attempt.number, task.name},
                                                  LogCurves(patterns, TrainingPlan::of(job.commandLine).epochs));
            readLog(entry.first->second, m_files.runFolder({job.id, attempt.number, task.name}), attempt, cancelled);
        }
    }
}

void JobCurves::readLog(Log& log, const TaskFolder& folder, const Attempt& attempt, const std::atomic_bool& cancelled)
{
    if (log.isFinished)
        return;
    const sys::File bytes = folder.read(folder.log());
    const sys::File times = folder.read(folder.logTimes());
    for (const qint64 size = bytes.size(); log.offset < size;) {
        const std::optional<run::LogTime> next = timeRecordAt(times, log.timeRecord + 1);
        if (next && next->offset <= log.offset) {
            ++log.timeRecord;
            continue;
        }
        const std::optional<run::LogTime> record = timeRecordAt(times, log.timeRecord);
        const std::string piece =
            bytes.readAt(log.offset, std::min({MiB, size - log.offset, next ? next->offset - log.offset : MiB}));
        if (piece.empty() || cancelled)
            return;
        log.curves.take(piece,
                        secondsOf(record ? fromEpochMs(record->timeMs) : attempt.startedAt.value_or(attempt.queuedAt)));
        log.offset += std::ssize(piece);
    }
    log.isFinished = hasEnded(attempt.status);
    if (log.isFinished)
        log.curves.finish();
}

} // namespace ty::server
