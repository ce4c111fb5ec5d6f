#pragma once

#include "app/server/jobs/queue/Dispatcher.h"
#include "app/server/scheduler/Forecast.h"
#include "models/domain/job/Estimate.h"

namespace ty::server {

/// Says when a job should start, how long it should take and what it should cost. Learns from the jobs that complete.
class Estimator : public QObject {
public:
    Estimator(const JobRepository& repository, JobStore& store, const Dispatcher& dispatcher);

    /// A job without an id is estimated as if it were submitted now.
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

/// A key that jobs share if they should take equally long: they differ only in the learning rate, the seed or the like.
QString likenessOf(const JobSpec& spec);

} // namespace ty::server
