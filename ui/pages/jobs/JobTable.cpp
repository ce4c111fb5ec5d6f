#include "ui/pages/jobs/JobTable.h"

#include "models/core/Text.h"

#include <QHeaderView>
#include <QResizeEvent>
#include <QScrollBar>

namespace ty::ui {

JobTable::JobTable(JobListModel& jobs, bool showsOwners)
    : RowTable(&jobs, tr("Jobs"), [this](const QModelIndex& index) { return jobLook(index); }), m_jobs(jobs),
      m_showsOwners(showsOwners), m_columnMenu(new QMenu(this))
{
    setSelectionMode(ExtendedSelection);
    setVerticalScrollMode(ScrollPerItem);
    setSortingEnabled(true);
    sortByColumn(JobListModel::Created, Qt::DescendingOrder);
    horizontalHeader()->setSectionsMovable(true);
    horizontalHeader()->setContextMenuPolicy(Qt::CustomContextMenu);
    resetColumns();
    connect(this, &RowTable::foldRequested, this, &JobTable::fold);
    connect(&jobs, &JobListModel::arranged, this, &JobTable::showSelectionOrTop);
    connect(&jobs, &JobListModel::aboutToShift, this, &JobTable::dropAnchor);
    connect(&jobs, &JobListModel::shifted, this, &JobTable::returnToAnchor);
    connect(m_columnMenu, &QMenu::aboutToShow, this, &JobTable::fillColumnMenu);
    connect(horizontalHeader(), &QWidget::customContextMenuRequested, this,
            [this](QPoint at) { m_columnMenu->popup(horizontalHeader()->mapToGlobal(at)); });
}

void JobTable::fold(const QModelIndex& index, bool open)
{
    const QString group = m_jobs.jobAt(index).group;
    if (!open && currentIndex().isValid() && m_jobs.jobAt(currentIndex()).group == group)
        setCurrentIndex(m_jobs.indexOf(group));
    m_jobs.setOpen(group, open);
    viewport()->update();
}

CellLook JobTable::nameLook(const JobSummary& job) const
{
    using enum CellLook::Fold;
    QString title = job.name;
    if (job.isSweep())
        title = tr("The sweep %1. It opens in Compare.").arg(inQuotes(job.name));
    else if (job.group.isEmpty())
        title = QString();
    CellLook::Fold fold = Closed;
    if (job.group.isEmpty())
        fold = None;
    else if (!job.isSweep())
        fold = Inside;
    else if (m_jobs.isOpen(job.id))
        fold = Open;
    return {.isLink = true,
            .toolTip = (title + '\n' + job.health).trimmed(),
            .isStrong = job.isSweep(),
            .fold = fold,
            .hasWarning = !job.health.isEmpty()};
}

void JobTable::showSelectionOrTop()
{
    if (selectionModel()->hasSelection())
        scrollTo(currentIndex().siblingAtColumn(std::max(0, columnAt(0))));
    else
        scrollToTop();
}

/// A list that has been scrolled stays on its rows while others come, go and move. One at its top shows what is new.
void JobTable::dropAnchor()
{
    m_anchor = QPersistentModelIndex();
    const int top = verticalScrollBar()->value();
    if (top == 0)
        return;
    const bool showsCurrent = viewport()->rect().contains(0, rowViewportPosition(currentIndex().row()));
    int row =
        currentIndex().isValid() && showsCurrent && !m_jobs.mayMove(currentIndex().row()) ? currentIndex().row() : top;
    while (row < m_jobs.rowCount() && m_jobs.mayMove(row))
        ++row;
    m_anchor = m_jobs.index(row, 0);
    m_rowsAboveAnchor = row - top;
}

void JobTable::returnToAnchor()
{
    if (!m_anchor.isValid())
        return;
    updateGeometries();
    verticalScrollBar()->setValue(m_anchor.row() - m_rowsAboveAnchor);
}

/// The reason takes the room that is left. A stretching section would do that too, but has no least width of its own.
void JobTable::updateGeometries()
{
    constexpr int column = JobListModel::Progress;
    if (!isColumnHidden(column))
        setColumnWidth(column, std::max(220, viewport()->width() - horizontalHeader()->length() + columnWidth(column)));
    RowTable::updateGeometries();
}

/// A banner that takes some of the height must not push the selected row out of view.
void JobTable::resizeEvent(QResizeEvent* event)
{
    const int place = selectionModel()->hasSelection() ? rowViewportPosition(currentIndex().row()) : -1;
    RowTable::resizeEvent(event);
    if (place >= 0 && place < event->oldSize().height() && event->size().height() < event->oldSize().height())
        showSelectionOrTop();
}

void JobTable::setStale(bool stale)
{
    m_isStale = stale;
    viewport()->update();
}

CellLook JobTable::jobLook(const QModelIndex& index) const
{
    const JobSummary& job = m_jobs.jobAt(index);
    switch (index.column()) {
    case JobListModel::Name:
        return nameLook(job);
    case JobListModel::Status: {
        if (job.urgent && job.status == JobStatus::Queued && !m_isStale && !job.stale)
            return {.pill = Pill{"queue", tr("Urgent"), theme::toneOf(job.status)}, .toolTip = job.reason.text};
        QString toolTip = job.reason.text;
        if (m_isStale)
            toolTip = tr("As last heard from the server.");
        else if (job.stale)
            toolTip = tr("As last heard from %1.").arg(job.cluster);
        return {.pill = Pill::of(job.status, m_isStale || job.stale), .toolTip = toolTip};
    }
    case JobListModel::Progress:
        return {.colorRole = job.status == JobStatus::Failed ? ColorRole::Danger : ColorRole::Muted,
                .toolTip = job.status == JobStatus::Running ? job.lastOutput : QString(),
                .bar = job.status == JobStatus::Running ? job.progress.fraction : std::nullopt};
    case JobListModel::Loss:
        return {.colorRole = job.progress.loss ? ColorRole::Muted : ColorRole::Danger,
                .toolTip = job.isSweep() && job.progress.loss
                               ? tr("The lowest %1 of its jobs").arg(job.progress.lossTag)
                               : job.progress.lossTag,
                .sparkline = job.progress.losses};
    case JobListModel::Compute:
        return {.dropsFigures = true};
    case JobListModel::Created:
        return {.colorRole = ColorRole::Muted,
                .toolTip = QLocale().toString(toLocal(job.createdAt), "dddd d MMMM yyyy HH:mm:ss")};
    default:
        return {};
    }
}

void JobTable::resetColumns()
{
    using Jobs = JobListModel;
    const QHash<int, int> widths{{Jobs::Name, 184},        {Jobs::Status, 124},      {Jobs::Compute, 140},
                                 {Jobs::Loss, 146},        {Jobs::RunTime, 92},      {Jobs::Created, 108},
                                 {Jobs::Environment, 130}, {Jobs::Description, 200}, {Jobs::Id, 130}};
    const QList<int> shown{
        Jobs::Name,    Jobs::Status, Jobs::Progress, Jobs::Loss, m_showsOwners ? Jobs::Owner : Jobs::Compute,
        Jobs::RunTime, Jobs::Created};
    QHeaderView* header = horizontalHeader();
    for (int column = 0; column < Jobs::ColumnCount; ++column) {
        header->moveSection(header->visualIndex(column), column);
        header->resizeSection(column, widths.value(column, 96));
        header->setSectionHidden(column, !shown.contains(column));
    }
    header->setSectionResizeMode(Jobs::Progress, QHeaderView::Fixed);
    header->setStretchLastSection(false);
}

void JobTable::fillColumnMenu()
{
    m_columnMenu->clear();
    QMenu* sorting = m_columnMenu->findChild<QMenu*>();
    if (!sorting)
        sorting = new QMenu(tr("Sort by"), m_columnMenu);
    sorting->clear();
    for (int column = 0; column < JobListModel::ColumnCount; ++column) {
        const QString title = model()->headerData(column, Qt::Horizontal).toString();
        QAction* action = m_columnMenu->addAction(title, this, [this, column](bool shown) {
            setColumnHidden(column, !shown);
            horizontalHeader()->setStretchLastSection(isColumnHidden(JobListModel::Progress));
        });
        action->setCheckable(true);
        action->setChecked(!isColumnHidden(column));
        action->setEnabled(column != JobListModel::Name);
        if (!isColumnHidden(column) || column == JobListModel::Created) {
            const bool isAscending =
                m_jobs.arrangement().column == column && m_jobs.arrangement().order == Qt::AscendingOrder;
            QAction* order = sorting->addAction(title, this, [=, this] {
                sortByColumn(column, isAscending ? Qt::DescendingOrder : Qt::AscendingOrder);
            });
            order->setCheckable(true);
            order->setChecked(m_jobs.arrangement().column == column);
        }
    }
    m_columnMenu->addSeparator();
    m_columnMenu->addMenu(sorting);
    m_columnMenu->addAction(tr("Reset columns"), this, &JobTable::resetColumns);
}

} // namespace ty::ui
