#pragma once

#include "models/core/Async.h"
#include "models/viewmodels/jobs/JobArrangement.h"
#include "models/viewmodels/jobs/JobSelection.h"
#include "models/viewmodels/jobs/SlotTable.h"

#include <QItemSelection>

namespace ty {

/// The jobs that match a search and a filter, in order. A changed job is put at its new place. A long list is filtered
/// and sorted on a worker thread, and keeps its rows meanwhile.
class JobListModel : public SlotTable, public JobColumns {
    Q_OBJECT

public:
    /// Up to this many jobs are arranged at once.
    static constexpr qsizetype shortList = 2000;

    explicit JobListModel(const JobSet& jobs, QObject* parent = nullptr);

    const JobArrangement& arrangement() const { return m_wanted; }
    void setQuery(const QString& query);
    void setProject(const QString& project);
    void setStatuses(const QList<JobStatus>& statuses);
    void sort(int column, Qt::SortOrder order = Qt::AscendingOrder) override;
    /// These stay when they stop matching, such as a job that fails while it is watched under Running. A new filter
    /// applies to them too.
    void keep(const JobSelection& selection) { m_shown.kept = selection.marks(); }
    void setOpen(const QString& group, bool open);
    bool isOpen(const QString& group) const { return m_shown.openSweeps.contains(group); }
    /// Calls back once the rows are as they have been asked for, which may be at once.
    void whenArranged(QObject* owner, const std::function<void()>& done) const;

    const JobSummary& jobAt(const QModelIndex& index) const { return m_jobs.shelf().at(rows().at(index.row())); }
    /// A sweep's row stands for those of its jobs that the filter lets through.
    JobSelection selectionOf(const QItemSelection& ranges) const;
    QModelIndex indexOf(const QString& id) const { return index(rowOf(m_jobs.slotOf(id)), 0); }
    /// Between aboutToShift and shifted: whether this row is one of those that have changed.
    bool mayMove(int row) const { return m_isMoving.at(rows().at(row)); }

    int columnCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : ColumnCount; }
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

signals:
    /// After a new filter or order.
    void arranged();
    /// Around the rows' moves after a change of jobs.
    void aboutToShift();
    void shifted();

private:
    void refilter();
    void rearrange();
    void adopt(const JobArrangement::Slots& arrangedRows);
    void follow(const QList<int>& changed);
    void tick(const QList<int>& running);
    JobArrangement::Slots withChanges(JobArrangement::Slots order, QList<int> changed);
    void announceContents();

    const JobSet& m_jobs;
    JobArrangement m_wanted;
    JobArrangement m_shown;
    LatestCall m_arranging;
    bool m_hasNewFilter = false;
    std::optional<QSet<int>> m_changedMeanwhile; ///< Set while a worker arranges.
    std::vector<bool> m_isMoving;                ///< By slot.
};

} // namespace ty
