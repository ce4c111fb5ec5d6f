#include "app/server/curves/JobCurves.h"

#include "app/common/system/File.h"
#include "app/server/telemetry/MergedLog.h"

namespace ty::server {
namespace {

double secondsOf(Time time)
{
    return static_cast<double>(toEpochMs(time)) / 1000;
}

} // namespace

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

JobCurves::Reading JobCurves::read(Job job, const Wanted& wanted, const std::atomic_bool& cancelled)
{
    const std::scoped_lock lock(m_mutex);
    if (wanted.attempt > 0 && wanted.attempt < job.attempts.size()) {
        m_stores.leaveOut(job, job.attempts.sliced(wanted.attempt));
        job.attempts.resize(wanted.attempt);
    }
    if (std::exchange(m_patterns, job.spec.curvePatterns) != job.spec.curvePatterns)
        m_logs.clear();
    if (!m_files.accountOf(job).error()) { // Or what is missing would be taken for absent.
        m_stores.update(job, cancelled);
        readLogs(job, cancelled);
    }

    StoredResults& stored = m_stores.results();
    QList<CurveMerger::Part> parts = stored.parts();
    QMap<QString, double> finalValues;
    TrainingProgress logged;
    for (auto& [key, log] : m_logs) {
        parts << log.curves.parts(key.second);
        if (key.second == job.spec.taskNames().value(0) || job.current().tasks.size() <= 1)
            finalValues.insert(log.curves.finalValues());
        if (key == std::pair(job.current().number, job.current().tasks.value(0).name))
            logged = log.curves.progress();
    }
    finalValues.insert(stored.finalValues());
    m_merger.update(parts);
    for (const auto& [key, curve] : m_merger.curves())
        finalValues.remove(key.second);

    Reading reading{.warnings = stored.warnings(),
                    .runs = m_stores.eventFiles(),
                    .parameters = stored.parameters(),
                    .provenance = stored.provenance()};
    if (wanted.progress) {
        const double since = secondsOf(startOf(job.current()));
        reading.progress =
            withResult(withCurves(logged, m_merger, TrainingPlan::of(job.commandLine), since), m_merger, finalValues);
        reading.divergence = divergenceOf(m_merger, since, m_checkedLosses);
    }
    if (wanted.curvesSince) {
        reading.curves = m_merger.since(*wanted.curvesSince);
        reading.curves.warnings = reading.warnings;
        reading.curves.finalValues = finalValues;
    }
    return reading;
}

void JobCurves::readLogs(const Job& job, const std::atomic_bool& cancelled)
{
    QList<CurvePattern> patterns;
    for (const QString& expression : std::as_const(m_patterns)) {
        if (const Result<CurvePattern> pattern = CurvePattern::parse(expression))
            patterns << *pattern;
    }
    for (const Attempt& attempt : job.attempts) {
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
