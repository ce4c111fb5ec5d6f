#include "app/server/curves/CurveService.h"

#include "app/server/engines/launch/TaskOrders.h"
#include "app/server/host/Settings.h"
#include "app/server/jobs/submit/Admission.h"
#include "app/server/telemetry/MetricReader.h"
#include "models/core/Text.h"

namespace ty::server {
namespace {

constexpr Duration keptUnused = 5min;
constexpr qsizetype mostHeld = 64;

/// A sample that is missing, as under MIG, is no sign of idleness.
QList<int> idleGpusIn(const Metrics& metrics)
{
    QList<int> idle;
    for (const MetricSeries& series : metrics.series) {
        const auto measured =
            std::ranges::count_if(series.points, [](const MetricPoint& point) { return point.value.has_value(); });
        if (series.metric == Metric::GpuUtilization && series.gpu && measured * 2 > series.points.size()
            && std::ranges::none_of(series.points, [](const MetricPoint& point) { return point.value >= 1; }))
            idle << *series.gpu;
    }
    return idle;
}

Pace::Pauses pausesIn(QList<JobEvent> events)
{
    events.removeIf([](const JobEvent& event) { return !event.status; });
    Pace::Pauses pauses;
    for (qsizetype i = 1; i < events.size(); ++i) {
        if (events[i - 1].status == JobStatus::Paused)
            pauses.emplace_back(events[i - 1].time, events[i].time);
    }
    return pauses;
}

} // namespace

CurveService::CurveService(JobRepository& repository, const JobStore& store, JobFiles files)
    : m_repository(repository), m_store(store), m_files(std::move(files)),
      m_idleAfter(durationSetting("TRAINYARD_GPU_IDLE_AFTER", 10min))
{
    m_timer.setInterval(1s);
    connect(&m_timer, &QTimer::timeout, this, &CurveService::tick);
    connect(&repository, &JobRepository::changed, this, &CurveService::follow);
    connect(&repository, &JobRepository::removed, this, [this](const QString& id) {
        m_held.remove(id);
        m_followed.remove(id);
    });
    for (const Job& job : repository.started())
        follow(job);
}

std::shared_ptr<JobCurves> CurveService::curvesOf(const QString& id, int attempt)
{
    Held& held = m_held[attempt == 0 ? id : id + '/' + QString::number(attempt)];
    held = {held.curves ? held.curves : std::make_shared<JobCurves>(m_files), Steady::now()};
    if (!m_timer.isActive())
        m_timer.start();
    return held.curves;
}

/// When the next attempt follows at once, the last lines of this one have not been read yet.
void CurveService::keepFigures(const Job& job, int attempt)
{
    const auto readOnce = [files = m_files, job, attempt](const Cancelled& cancelled) {
        return JobCurves(files).read(job, {.progress = true, .attempt = attempt}, cancelled).progress;
    };
    inBackground(readOnce).then(this, [this, id = job.id, attempt](std::optional<TrainingProgress> progress) {
        std::optional<Job> latest = m_repository.find(id);
        if (!latest || attempt >= latest->attempts.size() || !progress)
            return;
        progress->endsAt.reset();
        progress->pace = {};
        std::optional<TrainingProgress>& kept = latest->attempts[attempt - 1].progress;
        // Fewer points mean that the next attempt has removed event files.
        if (kept == progress || progress->points < kept.value_or(TrainingProgress{}).points)
            return;
        kept = progress;
        m_repository.save(*latest);
    });
}

void CurveService::follow(const Job& job)
{
    if (const auto followed = m_followed.find(job.id); followed != m_followed.end()) {
        const int before = std::exchange(followed->attempt, job.current().number);
        if (before != 0 && before < job.current().number)
            keepFigures(job, before);
    }
    if (holdsResources(job.status()) && !m_followed.contains(job.id)) {
        m_followed.insert(job.id, {.attempt = job.current().number});
        curvesOf(job.id);
    } else if (hasEnded(job.status()) && m_followed.contains(job.id)) {
        refresh(job);
    }
}

void CurveService::tick()
{
    for (const QString& id : m_followed.keys()) {
        if (const std::optional<Job> job =
                m_followed[id].nextAt <= Steady::now() ? m_repository.find(id) : std::nullopt) {
            refresh(*job);
            checkGpus(*job);
        }
    }
    const Duration kept = m_held.size() - m_followed.size() > mostHeld ? 5s : keptUnused;
    m_held.removeIf([&](const QHash<QString, Held>::iterator& held) {
        return !m_followed.contains(held.key()) && Steady::now() - held->usedAt > kept;
    });
    if (m_held.isEmpty())
        m_timer.stop();
}

void CurveService::refresh(const Job& job)
{
    if (std::exchange(m_followed[job.id].isReading, true))
        return;
    read(job, {.progress = true}, std::identity())
        .then(this, [this, job, startedAt = Steady::now()](const JobCurves::Reading& reading) {
            if (!m_followed.contains(job.id))
                return;
            m_followed[job.id].isReading = false;
            // However much a job prints, reading it takes a fifth of a core at most.
            m_followed[job.id].nextAt = Steady::now() + 4 * (Steady::now() - startedAt);
            take(job, reading);
        });
}

void CurveService::take(const Job& read, const JobCurves::Reading& reading)
{
    std::optional<Job> job = m_repository.find(read.id);
    if (!job || job->current().number != read.current().number)
        return;
    if (std::exchange(m_followed[read.id].eventFiles, reading.runs.size()) != reading.runs.size())
        emit eventFilesChanged(read.id);
    if (std::exchange(m_followed[read.id].status, job->status()) != job->status())
        m_followed[read.id].pauses = pausesIn(m_store.events(read.id));
    TrainingProgress progress = *reading.progress;
    progress.endsAt = std::exchange(progress.pace, {}).end(m_followed[read.id].pauses);
    if (read.status() == JobStatus::Completed) // Many scripts never print that an epoch has reached its end.
        progress.epochsDone =
            std::max(progress.epochsDone, static_cast<qint64>(std::clamp(progress.epoch.value_or(0), 0.0, 1e15)));
    if (std::exchange(job->progress, progress) != progress)
        m_repository.save(*job);
    if (reading.divergence)
        warn(*job, "diverged", *reading.divergence);
    for (const QString& warning : reading.warnings.mid(0, 20))
        warn(*job, "damaged_file", warning);
    if (!holdsResources(read.status()) && !holdsResources(job->status()))
        m_followed.remove(read.id);
    if (holdsResources(read.status()) && hasEnded(job->status()))
        refresh(*job);
}

void CurveService::checkGpus(const Job& job)
{
    if (job.status() == JobStatus::Paused) // Its GPUs are idle on purpose.
        m_followed[job.id].gpusCheckedAt = Steady::now() + m_idleAfter;
    if (totalOf(job.spec.tasks()).gpus == 0 || job.status() != JobStatus::Running
        || Steady::now() - m_followed[job.id].gpusCheckedAt < m_idleAfter / 20)
        return;
    m_followed[job.id].gpusCheckedAt = Steady::now();
    const QList<SampledTask> tasks = sampledTasks(job, job.current(), m_files);
    const auto look = [tasks, from = now() - m_idleAfter] {
        // The time that it took to prepare does not count.
        const Metrics before = readMetrics(tasks, {from - 1min, from});
        const bool ranThen = std::ranges::any_of(before.series, [&](const MetricSeries& series) {
            return !series.points.isEmpty() && series.points.first().time <= from;
        });
        return ranThen ? idleGpusIn(readMetrics(tasks, {from, now()})) : QList<int>();
    };
    inBackground(look).then(this, [this, job](const QList<int>& idle) {
        for (const int gpu : idle)
            warn(job, "gpu_idle",
                 tr("GPU %1 has been idle for %2, and the job still holds it.")
                     .arg(QString::number(gpu), formatDuration(m_idleAfter)));
    });
}

/// Each warning comes once in an attempt.
void CurveService::warn(const Job& job, const QString& code, const QString& message)
{
    for (const JobEvent& event : m_store.events(job.id)) {
        if (event.attempt == job.current().number && event.code == code
            && (code == "diverged" || event.message == message))
            return;
    }
    m_repository.addEvent(job.id, {.time = job.current().endedAt ? *job.current().endedAt - 1ms : now(),
                                   .attempt = job.current().number,
                                   .kind = EventKind::Health,
                                   .level = EventLevel::Warning,
                                   .message = message,
                                   .code = code});
    if (std::optional<Job> latest = m_repository.find(job.id);
        latest && latest->current().number == job.current().number) {
        latest->current().health = message;
        m_repository.save(*latest);
    }
}

Result<Job> CurveService::setPatterns(Job job, const QStringList& patterns)
{
    job.spec.curvePatterns = patterns;
    if (const QList<FieldError> errors = checkCurvePatterns(patterns); !errors.isEmpty())
        return Error::at(errors);
    m_repository.save(job);
    if (!m_followed.contains(job.id))
        refresh(job);
    return job;
}

} // namespace ty::server
