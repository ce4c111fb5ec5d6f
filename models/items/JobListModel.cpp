#include "models/items/JobListModel.h"

#include "models/domain/Sweep.h"
#include "models/items/SweepSummary.h"

#include <QLocale>

namespace ty {
namespace {

QString createdText(Time time, Time clock)
{
    const QDateTime local = toLocal(time);
    const QDate today = toLocal(clock).date();
    if (local.date() == today)
        return JobListModel::tr("Today %1").arg(local.toString("HH:mm"));
    return QLocale().toString(local, local.date().year() == today.year() ? "d MMM HH:mm" : "d MMM yyyy");
}

} // namespace

void JobListModel::replaceAll(const QList<JobSummary>& jobs)
{
    QSet<QString> gone(m_rows.keyBegin(), m_rows.keyEnd());
    QList<JobSummary> added;
    for (const JobSummary& job : jobs) {
        if (gone.remove(job.id))
            put(job);
        else
            added << job;
    }
    for (const QString& id : std::as_const(gone)) {
        if (!m_sweeps.contains(id))
            remove(id);
    }
    append(added);
    for (const QString& group : m_sweeps.keys())
        summarizeSweep(group);
}

void JobListModel::append(const QList<JobSummary>& jobs)
{
    if (jobs.isEmpty())
        return;
    beginInsertRows({}, rowCount(), rowCount() + static_cast<int>(jobs.size()) - 1);
    for (const JobSummary& job : jobs) {
        m_rows.insert(job.id, rowCount());
        m_jobs << job;
        if (!job.group.isEmpty() && !job.isSweep())
            m_sweeps[job.group] << job.id;
        tally(job, 1);
    }
    endInsertRows();
    emit countsChanged();
}

void JobListModel::put(const JobSummary& job)
{
    store(job);
    summarizeSweep(job.group);
}

void JobListModel::summarizeSweep(const QString& group)
{
    if (const QList<const JobSummary*> members = membersOf(group); !members.isEmpty())
        store(sweepSummary(members));
    else if (m_sweeps.remove(group))
        drop(group);
}

QList<const JobSummary*> JobListModel::membersOf(const QString& group) const
{
    QList<const JobSummary*> members;
    for (const QString& id : m_sweeps.value(group))
        members << &at(rowOf(id));
    return members;
}

void JobListModel::store(const JobSummary& job)
{
    const int row = rowOf(job.id);
    if (row < 0) {
        append({job});
    } else if (m_jobs[row] != job) {
        const JobSummary before = std::exchange(m_jobs[row], job);
        tally(before, -1);
        tally(job, 1);
        emit dataChanged(index(row, 0), index(row, ColumnCount - 1));
        if (before.status != job.status || before.stale != job.stale || before.schedulerId != job.schedulerId)
            emit countsChanged();
    }
}

void JobListModel::remove(const QString& id)
{
    const QString group = m_jobs.value(rowOf(id)).group;
    if (m_sweeps.contains(group))
        m_sweeps[group].removeOne(id);
    drop(id);
    summarizeSweep(group);
}

void JobListModel::drop(const QString& id)
{
    const int row = rowOf(id);
    if (row < 0)
        return;
    beginRemoveRows({}, row, row);
    tally(m_jobs.takeAt(row), -1);
    m_rows.remove(id);
    for (int& other : m_rows)
        other -= other > row ? 1 : 0;
    endRemoveRows();
    emit countsChanged();
}

int JobListModel::count(const QList<JobStatus>& statuses, const QString& project) const
{
    int sum = 0;
    for (auto entry = m_counts.begin(); entry != m_counts.end(); ++entry) {
        if ((project.isEmpty() || entry.key().first == project)
            && (statuses.isEmpty() || statuses.contains(entry.key().second)))
            sum += *entry;
    }
    return sum;
}

void JobListModel::tally(const JobSummary& job, int change)
{
    m_counts[{job.project, job.status}] += job.isSweep() ? 0 : change;
    if (change > 0 && holdsResources(job.status) && !job.stale)
        m_ticking << job.id;
    else
        m_ticking.remove(job.id);
}

void JobListModel::setClock(Time time)
{
    m_clock = time;
    for (const QString& id : std::as_const(m_ticking))
        emit dataChanged(index(rowOf(id), Progress), index(rowOf(id), RunTime));
}

QString JobListModel::text(const JobSummary& job, int column) const
{
    const QString none = "–";
    const std::optional<Duration> runTime = job.runTime(m_clock);
    switch (column) {
    case Name:
        return nameInSweep(job.name, job.groupName);
    case Status:
        return label(job.status);
    case Progress:
        return job.stale ? tr("Last known: %1").arg(job.progressOrReason(m_clock)) : job.progressOrReason(m_clock);
    case Loss:
        return job.progress.lossText();
    case Project:
        return job.project;
    case Compute:
        return describeResources(job.resources, job.gpuType);
    case Environment:
        return job.environment;
    case Owner:
        return job.owner;
    case Cluster:
        return job.cluster;
    case AttemptNumber:
        return QString::number(job.attempt);
    case ExitCode:
        return job.exitCode ? QString::number(*job.exitCode) : none;
    case RunTime:
        return runTime ? formatDuration(std::max(*runTime, Duration(0))) : none;
    case Created:
        return createdText(job.createdAt, m_clock);
    case Description:
        return job.description.simplified();
    default:
        return job.id;
    }
}

QVariant JobListModel::data(const QModelIndex& index, int role) const
{
    return index.isValid() && role == Qt::DisplayRole ? text(at(index.row()), index.column()) : QVariant();
}

QVariant JobListModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    static const QStringList titles{tr("Name"),        tr("Status"),      tr("Progress or reason"),
                                    tr("Loss"),        tr("Project"),     tr("Compute"),
                                    tr("Environment"), tr("Owner"),       tr("Cluster"),
                                    tr("Attempt"),     tr("Exit code"),   tr("Duration"),
                                    tr("Created"),     tr("Description"), tr("Id")};
    return orientation == Qt::Horizontal && role == Qt::DisplayRole ? titles.value(section) : QVariant();
}

} // namespace ty
