#pragma once

#include "ui/pages/common/Verbs.h"
#include "ui/pages/details/DetailsPane.h"
#include "ui/pages/jobs/JobActions.h"
#include "ui/pages/jobs/JobTable.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"

#include <QSettings>
#include <QSplitter>

namespace ty::ui {

/// The list of trainings above the details of the selected one.
class JobsPage : public QWidget {
    Q_OBJECT
public:
    JobsPage(ServerSession& server, JobSet& jobs, QAction* newJob);

    /// Selects a new job and opens its details, whatever the filters were.
    void showNewJob(const Job& job);
    void showJob(const QString& id);
    /// Empty shows all.
    void setProject(const QString& project);
    void showClusterColumn();
    void announce(const QString& text, ColorRole colorRole = ColorRole::Danger) { m_notice->announce(text, colorRole); }
    void saveLayout(QSettings& settings) const;
    void restoreLayout(const QSettings& settings);

signals:
    void copyRequested(const ty::JobSpec& spec);
    void compareRequested(const QList<ty::JobSummary>& jobs);
    /// A job that is to be shown is in another project.
    void projectRequested(const QString& project);

protected:
    void resizeEvent(QResizeEvent*) override { showListOrPlaceholder(); }

private:
    QWidget* makeToolBar();
    QWidget* makeStartButtons();
    void connectActions();
    void openRow(const QModelIndex& index);
    void connectControls();
    void connectModels();
    void showCounts();
    void showListOrPlaceholder();
    void followSelection();
    void showSelection();
    void setDetailsShown(bool shown);
    void clearFilters();
    void exportCsv(const QString& path);
    void trainExample();

    ServerSession& m_server;
    JobSet& m_jobs;
    JobListModel* m_rows;
    JobActions* m_actions;
    JobTable* m_table;
    DetailsPane* m_details;
    ChoiceRow* m_statuses;
    QAction* m_toggleDetails = new QAction(this);
    QAction* m_exportList = new QAction(tr("Export the list as CSV…"), this);
    QAction* m_showTrash = addVerb(this, tr("Trash…"), "trash");
    QLineEdit* m_search = makeSearchBox(tr("Search jobs"));
    QPushButton* m_example = makeButton(tr("Train Fashion-MNIST"), ButtonKind::Primary, "play");
    QPushButton* m_ownCode = makeButton(tr("Use my own code"));
    QPushButton* m_clearFilters = makeButton(tr("Show all"));
    QPushButton* m_columns = makeButton(tr("Columns"), ButtonKind::Icon, "columns");
    QPushButton* m_new;
    QList<QWidget*> m_extras;
    Placeholder* m_placeholder = new Placeholder({m_example, m_ownCode, m_clearFilters});
    Banner* m_notice = new Banner;
    QLabel* m_selected = new ElidedLabel(Type::Body, ColorRole::Muted);
    QWidget* m_toolBar = nullptr;
    QStackedWidget* m_list = makeCardOf(m_placeholder, m_table);
    QSplitter* m_splitter = new QSplitter(Qt::Vertical);
    QString m_project;
    LatestCall m_awaitedJob; ///< One that is to be shown once the list has it.
    QTimer m_selectionRest;
    bool m_isSelectionLarge = false;
    bool m_wantsDetails = false;
    bool m_hasLoaded = false;
};

} // namespace ty::ui
