#pragma once

#include "models/viewmodels/jobs/JobSet.h"

#include <QBitArray>

#include <set>

namespace ty {

/// The jobs of some rows. It shares them with their JobSet, so that a hundred thousand are quick to read.
class JobSelection {
public:
    void add(const JobShelf& shelf, int slot);
    /// A sweep whose own row is selected. Its jobs are added one by one.
    void addSweep(const QString& id) { m_sweeps << id; }

    qsizetype size() const { return m_jobs.size(); }
    bool isEmpty() const { return m_jobs.isEmpty(); }
    JobSummary first() const { return isEmpty() ? JobSummary() : *m_jobs.first(); }
    QList<JobSummary> jobs() const;
    const QStringList& sweeps() const { return m_sweeps; }
    bool isOneSweep() const;
    /// One job for each way in which the selected ones differ in what may be done to them.
    const QList<const JobSummary*>& kinds() const { return m_kinds; }
    /// By slot.
    const QBitArray& marks() const { return m_marks; }

private:
    QList<std::shared_ptr<const JobSummary>> m_jobs;
    QStringList m_sweeps;
    QList<const JobSummary*> m_kinds;
    std::set<std::tuple<JobStatus, ReasonCode, bool, bool, QStringView, QStringView>> m_kindKeys;
    QBitArray m_marks;
};

} // namespace ty
