#pragma once

#include "app/server/jobs/lifecycle/JobRepository.h"
#include "models/domain/queue/Usage.h"

namespace ty::server {

/// Records what each attempt has held. The record outlives its job.
class UsageLog : public QObject {
public:
    UsageLog(Database& database, const JobRepository& repository);

    /// An attempt counts with the part of it that lies in the time asked for, also while it runs.
    Usage report(const UsageQuery& query, const Member& reader) const;

private:
    void record(const Job& job);

    Database& m_database;
    const JobRepository& m_repository;
};

QByteArray usageCsv(const Usage& usage);

} // namespace ty::server
