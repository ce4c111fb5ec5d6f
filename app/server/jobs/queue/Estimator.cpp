#include "app/server/jobs/queue/Estimator.h"

#include "models/wire/Wire.h"

#include <QCryptographicHash>
#include <QRegularExpression>

namespace ty::server {

Estimator::Estimator(const JobRepository& repository, JobStore& store, const Dispatcher& dispatcher)
    : m_repository(repository), m_store(store), m_dispatcher(dispatcher)
{
    connect(&repository, &JobRepository::moving, this, &Estimator::learnFrom);
}

/// A later attempt may have resumed, and a pause is no part of the work.
void Estimator::learnFrom(const Job& job)
{
    if (job.status() != JobStatus::Completed || job.attempts.size() > 1
        || std::ranges::count(m_store.events(job.id), JobStatus::Paused, &JobEvent::status) > 0)
        return;
    if (const std::optional<Duration> took = job.summary().runTime(now()))
        m_store.addDuration(likenessOf(job.spec), *took);
}

std::optional<Duration> Estimator::usualFor(const Job& job) const
{
    QList<Duration> took = m_store.durations(likenessOf(job.spec));
    std::ranges::sort(took);
    return took.isEmpty() ? std::nullopt : std::optional((took[(took.size() - 1) / 2] + took[took.size() / 2]) / 2);
}

SchedulerState Estimator::state() const
{
    SchedulerState state = m_dispatcher.state();
    for (Allocation& allocation : state.allocations) {
        const Job job = m_repository.started().value(allocation.job);
        if (allocation.isLeaving)
            allocation.until = state.at + allocation.grace;
        else if (const std::optional<Duration> duration = expectedDuration(job, usualFor(job), state.at).first)
            allocation.until = allocation.since + *duration;
    }
    return state;
}

QList<Waiter> Estimator::waiters(const QList<Job>& jobs, Time at) const
{
    QList<Waiter> queue;
    for (const Job& job : jobs)
        queue << Waiter{ResourceRequest::of(job), expectedDuration(job, usualFor(job), at).first};
    return queue;
}

std::optional<Time> Estimator::startOf(const Job& job, qsizetype ahead, const SchedulerState& state) const
{
    if (ahead > m_dispatcher.front(state).size())
        return std::nullopt;
    // The forecast would take too long with very many jobs that a quota holds.
    QList<Job> jobs = m_repository.waiting().first(ahead);
    if (ahead > 2 * schedulingDepth)
        jobs.removeIf([&state](const Job& other) { return stepsAside(state, ResourceRequest::of(other)); });
    const std::optional<Allocation> start = forecast(state, waiters(jobs << job, state.at)).last();
    return start ? std::optional(start->since) : std::nullopt;
}

Estimate Estimator::estimate(const Job& job) const
{
    if (job.status() != JobStatus::Queued)
        return estimateOf(job, usualFor(job), now());
    if (job.spec.isOnCluster()) {
        Estimate estimate = estimateOf(job, usualFor(job), now());
        estimate.startsAt = job.current().expectedStart;
        return estimate;
    }
    const SchedulerState present = state();
    Estimate estimate = estimateOf(job, usualFor(job), present.at);
    const qsizetype ahead =
        job.id.isEmpty() ? m_dispatcher.placeFor(job)
                         : std::ranges::find(m_repository.waiting(), job.id, &Job::id) - m_repository.waiting().begin();
    estimate.startsAt = startOf(job, ahead, present);
    if (!job.id.isEmpty() || estimate.startsAt != present.at)
        estimate.queuePosition = static_cast<int>(ahead) + 1;
    return estimate;
}

QString likenessOf(const JobSpec& spec)
{
    static const QRegularExpression harmless(
        R"((^|[-_.])(lr|learning.?rate|seed|weight.?decay|wd|momentum|dropout|betas?\d?|eps(ilon)?|warmup.*|scheduler)"
        R"(|gamma|label.?smoothing|run.?name|out(put)?(.?dir)?|log.?dir)$)",
        QRegularExpression::CaseInsensitiveOption);
    JobSpec core{.cluster = spec.cluster,
                 .environment = spec.environment,
                 .baseModel = spec.baseModel,
                 .code = spec.code.isEmpty() ? spec.snapshot : spec.code.text(),
                 .startIn = spec.startIn,
                 .workdir = spec.workdir,
                 .command = spec.command,
                 .startupFile = spec.startupFile,
                 .parameters = spec.parameters,
                 .env = spec.env,
                 .compute = Compute{.resources = spec.resources(), .gpuType = spec.gpuType()},
                 .deployment = spec.isDistributed() ? spec.deployment : std::nullopt,
                 .data = spec.dataSources(),
                 .checkpoints = CheckpointPolicy{.from = spec.checkpointPolicy().from}};
    core.parameters.removeIf([](const Parameter& parameter) { return parameter.name.contains(harmless); });
    std::ranges::stable_sort(core.parameters, {}, &Parameter::name);
    return QString::fromLatin1(QCryptographicHash::hash(toJson(core), QCryptographicHash::Sha256).left(16).toHex());
}

} // namespace ty::server
