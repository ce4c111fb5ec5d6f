#pragma once

#include "models/viewmodels/TextTable.h"
#include "ui/pages/common/LivePage.h"

namespace ty::ui {

/// The deleted trainings, to restore them or to remove them for good.
class TrashList : public LivePage {
    Q_OBJECT

public:
    /// In a dialog. An empty project is all.
    static void open(QWidget* parent, ServerSession& server, const QString& project);

protected:
    void fetch(QObject* owner) override;
    void offerActions() override;

private:
    enum Column { Name, Project, Status, Deleted, KeptUntil };

    TrashList(ServerSession& server, QString project);

    void showJobs(QList<Job> jobs);
    CellLook lookOf(const QModelIndex& index) const;
    /// The selected jobs that the member may act on, oldest first.
    QList<JobSummary> targets() const;
    void apply(JobAction action, const QList<JobSummary>& jobs, const QString& news);
    void purge();

    QString m_project;
    QList<JobSummary> m_jobs;
    TextTable* m_rows;
    RowTable* m_table;
    QAction* m_restore = addVerb(this, tr("Restore"), "refresh");
    QAction* m_purge = addVerb(this, tr("Delete for good…"), "trash", Qt::Key_Delete);
};

} // namespace ty::ui
