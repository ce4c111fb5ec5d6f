#pragma once

#include "app/server/jobs/submit/SubmitService.h"

namespace ty::server {

/// Refuses, at the field `overwrite`, if a new job with this one's spec would write where this one has written.
Result<> checkNothingIsOverwritten(const Job& original);

/// Names the new jobs of one Run again. Several jobs of one sweep become a new sweep.
class Reruns {
public:
    /// The ids of the new sweeps, by those of the originals' sweeps.
    static QMap<QString, QString> newSweepsFor(const QList<Job>& originals);

    Reruns(SubmitService& jobs, const JobStore& store, QMap<QString, QString> newSweeps);

    Result<Job> submit(const Member& member, const Job& original, const QString& warning);

private:
    QString nameOfNewSweep(const QString& id, const Job& original);

    SubmitService& m_jobs;
    const JobStore& m_store;
    QMap<QString, QString> m_newSweeps;
    QHash<QString, QString> m_sweepNames; ///< Of the new sweeps, by their ids.
    /// By project and series, so that the search for a free name does not start from 2 for every job.
    QHash<std::pair<QString, QString>, QString> m_lastNames;
};

} // namespace ty::server
