#include "models/viewmodels/jobs/JobListModel.h"

namespace ty {

JobListModel::JobListModel(const JobSet& jobs, QObject* parent) : SlotTable(parent), m_jobs(jobs)
{
    connect(&jobs, &JobSet::changed, this, &JobListModel::follow);
    connect(&jobs, &JobSet::ticked, this, &JobListModel::tick);
    rearrange();
}

void JobListModel::setQuery(const QString& query)
{
    m_wanted.query = query.trimmed();
    refilter();
}

void JobListModel::setProject(const QString& project)
{
    m_wanted.project = project;
    refilter();
}

void JobListModel::setStatuses(const QList<JobStatus>& statuses)
{
    if (std::exchange(m_wanted.statuses, statuses) != statuses)
        refilter();
}

void JobListModel::sort(int column, Qt::SortOrder order)
{
    m_wanted.column = column;
    m_wanted.order = order;
    rearrange();
}

void JobListModel::setOpen(const QString& group, bool open)
{
    for (QSet<QString>* sweeps : {&m_wanted.openSweeps, &m_shown.openSweeps}) {
        if (open)
            sweeps->insert(group);
        else
            sweeps->remove(group);
    }
    follow(m_jobs.shelf().sweeps.value(group).members);
}

void JobListModel::whenArranged(QObject* owner, const std::function<void()>& done) const
{
    if (m_changedMeanwhile)
        connect(this, &JobListModel::arranged, owner, done, Qt::SingleShotConnection);
    else
        done();
}

/// What is kept has to pass the new filter too.
void JobListModel::refilter()
{
    m_hasNewFilter = true;
    rearrange();
}

void JobListModel::rearrange()
{
    m_changedMeanwhile.emplace();
    m_wanted.kept = m_hasNewFilter ? QBitArray() : m_shown.kept;
    const auto arrange = [wanted = m_wanted, shelf = m_jobs.shelf(), clock = m_jobs.clock()](
                             const Cancelled& cancelled) { return wanted.arrange(shelf, clock, cancelled); };
    if (m_jobs.shelf().jobs.size() <= shortList)
        adopt(arrange(false));
    else
        inBackground(arrange).then(m_arranging.next(), [this](const JobArrangement::Slots& order) { adopt(order); });
}

void JobListModel::adopt(const JobArrangement::Slots& arrangedRows)
{
    if (!std::exchange(m_hasNewFilter, false))
        m_wanted.kept = m_shown.kept;
    m_shown = m_wanted;
    setRows(withChanges(arrangedRows, std::exchange(m_changedMeanwhile, {}).value_or(QSet<int>()).values()));
    emit arranged();
}

void JobListModel::follow(const QList<int>& changed)
{
    if (m_changedMeanwhile)
        m_changedMeanwhile->unite({changed.begin(), changed.end()});
    if (const JobArrangement::Slots next = withChanges(rows(), changed); next != rows()) {
        emit aboutToShift();
        setRows(next);
        emit shifted();
    }
    announceContents();
}

void JobListModel::tick(const QList<int>& running)
{
    if (changesWithTime(m_shown.column) || changesWithTime(m_wanted.column))
        follow(running);
    else
        announceContents();
}

JobArrangement::Slots JobListModel::withChanges(JobArrangement::Slots order, QList<int> changed)
{
    const JobShelf& shelf = m_jobs.shelf();
    for (const QString& group : std::as_const(m_shown.openSweeps)) {
        if (const JobShelf::Sweep sweep = shelf.sweeps.value(group); changed.contains(sweep.slot))
            changed << sweep.members;
    }
    m_isMoving.assign(shelf.jobs.size(), false);
    JobArrangement::Slots shown;
    for (const int slot : std::as_const(changed)) {
        if (!m_isMoving[slot] && !m_jobs.isGone(slot) && m_shown.shows(shelf, slot))
            shown.push_back(slot);
        m_isMoving[slot] = true;
    }
    std::erase_if(order, [this](int slot) { return m_isMoving[slot]; });
    return m_shown.merge(shelf, m_jobs.clock(), order, shown);
}

/// A view repaints what it shows, so naming the rows would save it nothing.
void JobListModel::announceContents()
{
    if (rowCount() > 0)
        emit dataChanged(index(0, 0), index(rowCount() - 1, ColumnCount - 1));
}

JobSelection JobListModel::selectionOf(const QItemSelection& ranges) const
{
    const JobShelf& shelf = m_jobs.shelf();
    JobSelection selection;
    for (const QItemSelectionRange& range : ranges) {
        for (int row = range.top(); range.left() == Name && row <= range.bottom(); ++row) {
            const int slot = rows().at(row);
            if (!shelf.at(slot).isSweep()) {
                selection.add(shelf, slot);
                continue;
            }
            selection.addSweep(shelf.at(slot).id);
            for (const int member : shelf.sweeps.value(shelf.at(slot).id).members) {
                if (m_shown.matches(shelf, member))
                    selection.add(shelf, member);
            }
        }
    }
    return selection;
}

QVariant JobListModel::data(const QModelIndex& index, int role) const
{
    return index.isValid() && role == Qt::DisplayRole ? textOf(jobAt(index), index.column(), m_jobs.clock())
                                                      : QVariant();
}

QVariant JobListModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    return orientation == Qt::Horizontal && role == Qt::DisplayRole ? titleOf(section) : QVariant();
}

} // namespace ty
