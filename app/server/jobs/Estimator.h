#pragma once

#include "app/server/engines/Engine.h"
#include "app/server/jobs/JobLedger.h"
#include "models/domain/Estimate.h"

namespace ty::server {

/// Says when a job should start, how long it should take and what it should cost. Learns from the jobs that complete.
class Estimator : public QObject {
public:
    Estimator(const JobLedger& ledger, JobStore& store, const Engine& engine);

    Estimate estimate(const Job& job) const;
    /// As if it were submitted now.
    Estimate estimate(const JobSpec& spec) const;

private:
    void learnFrom(const Job& job);
    std::optional<Duration> usualFor(const Job& job) const;
    std::optional<Time> startOf(const Job& job, qsizetype ahead, Time at) const;

    const JobLedger& m_ledger;
    JobStore& m_store;
    const Engine& m_engine;
};

} // namespace ty::server
