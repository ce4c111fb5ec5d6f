#include "models/viewmodels/jobs/JobSet.h"

#include "models/viewmodels/jobs/SweepSummary.h"

namespace ty {
namespace {

constexpr std::chrono::milliseconds restBetweenUpdates(25);
constexpr qsizetype mostInOneUpdate = 1500;

} // namespace

const JobSummary& JobShelf::headOf(const JobSummary& job) const
{
    const auto sweep = job.group.isEmpty() ? sweeps.end() : sweeps.find(job.group);
    return sweep == sweeps.end() ? job : at(sweep->slot);
}

QList<const JobSummary*> JobShelf::membersOf(const QString& group) const
{
    QList<const JobSummary*> members;
    for (const int slot : sweeps.value(group).members)
        members << &at(slot);
    return members;
}

JobSet::JobSet(QObject* parent) : QObject(parent)
{
    m_rest.setSingleShot(true);
    connect(&m_rest, &QTimer::timeout, this, [this] {
        if (m_waiting.isEmpty())
            return;
        settle();
        m_rest.start(restBetweenUpdates);
    });
}

void JobSet::beginListing()
{
    settle();
    m_unconfirmed.assign(m_shelf.jobs.size(), true);
}

void JobSet::addPage(const QList<JobSummary>& jobs)
{
    for (const JobSummary& job : jobs)
        m_waiting << job;
    if (m_rest.isActive() && m_waiting.size() < mostInOneUpdate)
        return;
    settle();
    m_rest.start(restBetweenUpdates);
}

void JobSet::endSnapshot()
{
    settle();
    for (int slot = 0; slot < std::ssize(m_unconfirmed); ++slot) {
        if (m_unconfirmed[slot] && !isGone(slot) && !m_shelf.at(slot).isSweep())
            drop(m_shelf.at(slot).id);
    }
    m_unconfirmed.clear();
    m_haveCountsChanged |= !std::exchange(m_isWhole, true);
    announce();
}

void JobSet::put(const JobSummary& job)
{
    m_waiting << job;
    settleSoon();
}

void JobSet::remove(const QString& id)
{
    m_waiting << id;
    settleSoon();
}

void JobSet::settleSoon()
{
    if (!m_rest.isActive())
        m_rest.start(0);
}

void JobSet::settle()
{
    for (auto& change : std::exchange(m_waiting, {})) {
        if (auto* job = std::get_if<JobSummary>(&change))
            store(std::move(*job));
        else
            drop(std::get<QString>(change));
    }
    announce();
}

void JobSet::store(JobSummary job)
{
    for (QString* text : {&job.project, &job.owner, &job.cluster, &job.environment, &job.gpuType, &job.group,
                          &job.groupName, &job.progress.lossTag, &job.description})
        *text = *m_texts.insert(*text);
    if (hasEnded(job.status) && !job.isSweep())
        job.reason.text = *m_texts.insert(job.reason.text);

    int slot = slotOf(job.id);
    if (slot < 0) {
        slot = static_cast<int>(m_shelf.jobs.size());
        m_slots.insert(job.id, slot);
        m_shelf.jobs.emplace_back();
        if (job.isSweep())
            m_shelf.sweeps[job.group].slot = slot;
        else if (!job.group.isEmpty())
            m_shelf.sweeps[job.group].members << slot;
        m_haveCountsChanged = true;
    } else {
        const JobSummary& before = m_shelf.at(slot);
        if (slot < std::ssize(m_unconfirmed))
            m_unconfirmed[slot] = false;
        if (before == job)
            return;
        job.id = before.id;
        m_haveCountsChanged |=
            before.status != job.status || before.stale != job.stale || before.schedulerId != job.schedulerId;
        tally(before, slot, -1);
    }
    tally(job, slot, 1);
    if (!job.group.isEmpty() && !job.isSweep())
        m_changedSweeps << job.group;
    m_shelf.jobs[slot] = std::make_shared<const JobSummary>(std::move(job));
    m_changed << slot;
}

void JobSet::drop(const QString& id)
{
    const int slot = slotOf(id);
    if (slot < 0)
        return;
    const JobSummary& job = m_shelf.at(slot);
    if (!job.group.isEmpty() && !job.isSweep()) {
        m_shelf.sweeps[job.group].members.removeOne(slot);
        m_changedSweeps << job.group;
    }
    tally(job, slot, -1);
    m_slots.remove(id);
    m_changed << slot;
    m_leaving << slot;
    m_haveCountsChanged = true;
}

void JobSet::summarize(const QString& group)
{
    if (const QList<const JobSummary*> members = m_shelf.membersOf(group); !members.isEmpty()) {
        store(sweepSummary(members));
        m_changed << slotOf(group); // Whether a filter lets it through depends on its jobs.
    } else {
        m_shelf.sweeps.remove(group);
        drop(group);
    }
}

void JobSet::announce()
{
    for (const QString& group : std::exchange(m_changedSweeps, {}))
        summarize(group);
    if (!m_changed.isEmpty())
        emit changed(std::exchange(m_changed, {}).values());
    for (const int slot : std::exchange(m_leaving, {}))
        m_shelf.jobs[slot].reset();
    if (std::exchange(m_haveCountsChanged, false))
        emit countsChanged();
}

void JobSet::tally(const JobSummary& job, int slot, int change)
{
    const auto note = [&](QSet<int>& set, bool belongs) {
        if (belongs && change > 0)
            set << slot;
        else if (belongs)
            set.remove(slot);
    };
    m_counts[{job.project, job.status}] += job.isSweep() ? 0 : change;
    note(m_ticking, holdsResources(job.status) && !job.stale);
    note(m_stale, job.stale);
}

int JobSet::count(const QList<JobStatus>& statuses, const QString& project) const
{
    int sum = 0;
    for (const auto& [key, jobs] : m_counts.asKeyValueRange()) {
        if ((project.isEmpty() || key.first == project) && (statuses.isEmpty() || statuses.contains(key.second)))
            sum += jobs;
    }
    return sum;
}

QList<const JobSummary*> JobSet::staleJobs() const
{
    QList<const JobSummary*> jobs;
    for (const int slot : m_stale)
        jobs << &m_shelf.at(slot);
    return jobs;
}

void JobSet::setClock(Time time)
{
    m_clock = time;
    if (!m_ticking.isEmpty())
        emit ticked(m_ticking.values());
}

} // namespace ty
