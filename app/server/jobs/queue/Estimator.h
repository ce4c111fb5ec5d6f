#pragma once

#include "app/server/jobs/queue/Dispatcher.h"
#include "app/server/scheduler/Forecast.h"
#include "models/domain/job/Estimate.h"

namespace ty::server {

/// Says when a job should start, how long it should take and what it should cost. Learns from the jobs that complete.
class Estimator : public QObject {
public:
    Estimator(const JobRepository& repository, JobStore& store, const Dispatcher& dispatcher);

    /// Of a job without an id, as if it were submitted now.
    Estimate estimate(const Job& job) const;
    /// What the forecast needs: the state with the expected ends, and jobs with their expected durations.
    SchedulerState state() const;
    QList<Waiter> waiters(const QList<Job>& jobs, Time at) const;

private:
    void learnFrom(const Job& job);
    std::optional<Duration> usualFor(const Job& job) const;
    std::optional<Time> startOf(const Job& job, qsizetype ahead, const SchedulerState& state) const;

    const JobRepository& m_repository;
    JobStore& m_store;
    const Dispatcher& m_dispatcher;
};

/// The same for jobs that should take equally long: they differ in nothing but such as the learning rate or the seed.
QString likenessOf(const JobSpec& spec);

} // namespace ty::server
