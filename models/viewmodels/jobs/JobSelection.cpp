#include "models/viewmodels/jobs/JobSelection.h"

namespace ty {

void JobSelection::add(const JobShelf& shelf, int slot)
{
    m_marks.resize(shelf.jobs.size());
    if (m_marks.testBit(slot))
        return;
    m_marks.setBit(slot);
    const JobSummary& job = *m_jobs.emplace_back(shelf.jobs.at(slot));
    // All that Member::whyNot reads.
    if (m_kindKeys.insert({job.status, job.reason.code, job.stale, job.external, job.owner, job.project}).second)
        m_kinds << &job;
}

QList<JobSummary> JobSelection::jobs() const
{
    QList<JobSummary> jobs;
    jobs.reserve(size());
    for (const auto& job : m_jobs)
        jobs << *job;
    return jobs;
}

bool JobSelection::isOneSweep() const
{
    return m_sweeps.size() == 1
           && std::ranges::all_of(m_jobs, [this](const auto& job) { return job->group == m_sweeps.first(); });
}

} // namespace ty
