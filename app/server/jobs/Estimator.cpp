#include "app/server/jobs/Estimator.h"

#include "app/server/queue/Forecast.h"

namespace ty::server {

Estimator::Estimator(const JobLedger& ledger, JobStore& store, const Engine& engine)
    : m_ledger(ledger), m_store(store), m_engine(engine)
{
    connect(&ledger, &JobLedger::moving, this, &Estimator::learnFrom);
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

std::optional<Time> Estimator::startOf(const Job& job, qsizetype ahead, Time at) const
{
    if (ahead >= schedulingDepth)
        return std::nullopt;
    QList<Holding> holdings;
    for (const Job& other : m_ledger.started()) {
        const Attempt& attempt = other.current();
        Holding& holding =
            holdings.emplace_back(Holding{.resources = totalOf(other.spec.tasks()), .port = attempt.masterPort});
        for (const Task& task : attempt.tasks)
            holding.gpus << task.gpus;
        if (attempt.status == JobStatus::Stopping)
            holding.until = at + other.spec.stopGrace.value_or(defaultStopGrace);
        else if (const std::optional<Duration> duration = expectedDuration(other, usualFor(other), at).first)
            holding.until = attempt.startedAt.value_or(at) + *duration;
    }
    QList<Waiter> queue;
    for (const Job& other : m_ledger.waiting().first(ahead) + QList{job})
        queue << Waiter{Demand::of(other.spec), expectedDuration(other, usualFor(other), at).first,
                        other.current().notBefore};
    return forecastStart(m_engine.machine(), holdings, queue, at);
}

Estimate Estimator::estimate(const Job& job) const
{
    const Time at = now();
    Estimate estimate = estimateOf(job, usualFor(job), at);
    if (job.status() != JobStatus::Queued)
        return estimate;
    const qsizetype ahead = std::ranges::find(m_ledger.waiting(), job.id, &Job::id) - m_ledger.waiting().begin();
    estimate.startsAt = startOf(job, ahead, at);
    if (!job.id.isEmpty() || estimate.startsAt != at)
        estimate.queuePosition = static_cast<int>(ahead) + 1;
    return estimate;
}

Estimate Estimator::estimate(const JobSpec& spec) const
{
    return estimate(Job{.spec = spec, .attempts = {Attempt{}}});
}

} // namespace ty::server
