#pragma once

#include "app/server/jobs/JobService.h"

namespace ty::server {

/// Refuses, at the field `overwrite`, if a new job with this one's spec would write where this one has written.
Result<> checkNothingIsOverwritten(const Job& original);

/// Names the new jobs of one Run again. Several jobs of one sweep become a new sweep.
class Reruns {
public:
    Reruns(JobService& jobs, const QList<Job>& originals);

    Result<Job> submit(const Member& member, const Job& original, const QString& warning);

private:
    struct Sweep {
        int size = 0;
        QString id; ///< Empty until its first job is submitted.
        QString name;
    };

    JobService& m_jobs;
    QHash<QString, Sweep> m_sweeps; ///< By the id of the original sweep.
    /// By project and series, so that the search for a free name does not start from 2 for every job.
    QHash<std::pair<QString, QString>, QString> m_lastNames;
};

} // namespace ty::server
