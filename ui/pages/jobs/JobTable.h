#pragma once

#include "models/viewmodels/jobs/JobListModel.h"
#include "ui/widgets/RowTable.h"

#include <QMenu>

namespace ty::ui {

class JobTable : public RowTable {
    Q_OBJECT
public:
    /// With `showsOwners`, the owner has the place of the compute, so that the columns still fit a small window.
    JobTable(JobListModel& jobs, bool showsOwners);

    JobSelection selection() const { return m_jobs.selectionOf(selectionModel()->selection()); }
    void setStale(bool stale);
    QMenu* columnMenu() const { return m_columnMenu; }

    void showSelectionOrTop();

protected:
    void updateGeometries() override;
    void resizeEvent(QResizeEvent* event) override;

private:
    CellLook jobLook(const QModelIndex& index) const;
    CellLook nameLook(const JobSummary& job) const;
    void fold(const QModelIndex& index, bool open);
    void dropAnchor();
    void returnToAnchor();
    void resetColumns();
    void fillColumnMenu();

    JobListModel& m_jobs;
    bool m_showsOwners;
    QMenu* m_columnMenu;
    bool m_isStale = false;
    QPersistentModelIndex m_anchor;
    int m_rowsAboveAnchor = 0;
};

} // namespace ty::ui
