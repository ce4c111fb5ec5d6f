#include "ui/pages/queue/QueueTable.h"

#include <QApplication>
#include <QHeaderView>
#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>

namespace ty::ui {

QueueTable::QueueTable(QueueRows& rows)
    : RowTable(&rows, tr("Queue"), [this](const QModelIndex& index) { return queueLook(index); }), m_rows(rows)
{
    horizontalHeader()->setMinimumSectionSize(48);
    verticalHeader()->setDefaultSectionSize(32);
    using enum QueueRows::Column;
    setColumnWidths(Why, {{Place, 52},
                          {Name, 180},
                          {SlurmId, 88},
                          {Partition, 88},
                          {Project, 96},
                          {Member, 96},
                          {Needs, 190},
                          {Limit, 96},
                          {Waited, 96},
                          {Start, 120}});
    m_scroller.setInterval(80);
    connect(&m_scroller, &QTimer::timeout, this, [this] {
        const int edge = verticalHeader()->defaultSectionSize() / 2;
        if (m_pointer < edge || m_pointer > viewport()->height() - edge)
            verticalScrollBar()->triggerAction(m_pointer < edge ? QScrollBar::SliderSingleStepSub
                                                                : QScrollBar::SliderSingleStepAdd);
        dragTo(m_pointer);
    });
}

/// The reason keeps its room, and the other columns come as there is more.
void QueueTable::fitColumns()
{
    using enum QueueRows::Column;
    constexpr int never = std::numeric_limits<int>::max();
    using Widths = QList<std::pair<QueueRows::Column, int>>;
    // With one member, their name says nothing.
    const Widths own{{Project, 900},
                     {m_showsMembers ? Member : Limit, 1020},
                     {m_showsMembers ? Limit : Member, 1130},
                     {Waited, 1220},
                     {SlurmId, never},
                     {Partition, never}};
    const Widths slurms{{Member, 860}, {SlurmId, 960}, {Partition, 1100},
                        {Limit, 1200}, {Waited, 1300}, {Project, 1400}};
    for (const auto& [column, least] : m_isClustersOwn ? slurms : own)
        setColumnHidden(column, width() < least);
}

void QueueTable::resizeEvent(QResizeEvent* event)
{
    fitColumns();
    RowTable::resizeEvent(event);
}

void QueueTable::showQueue(const Queue& queue)
{
    m_isClustersOwn = queue.capabilities().ownsQueue;
    m_showsMembers = std::ranges::any_of(
        queue.items, [&queue](const QueueEntry& entry) { return entry.owner != queue.items.first().owner; });
    setColumnHidden(QueueRows::Start, !m_isClustersOwn && !queue.capabilities().placesJobs);
    fitColumns();
    const QString chosen = selected() ? QueueRows::handleOf(*selected()) : QString();
    const int before = currentIndex().row();
    const int scrolled = verticalScrollBar()->value();
    m_rows.setQueue(queue);
    // A job that has started hands the selection to no other, which the next key would move.
    const int row = m_rows.rowOf(chosen);
    if (row < 0)
        selectionModel()->clear();
    else
        selectRow(row);
    verticalScrollBar()->setValue(scrolled);
    if (row != before && std::exchange(m_follows, false))
        scrollTo(currentIndex());
    viewport()->update();
}

void QueueTable::setProject(const QString& project)
{
    m_project = project;
    viewport()->update();
}

CellLook QueueTable::queueLook(const QModelIndex& index) const
{
    const QueueEntry* entry = m_rows.entryAt(index.row());
    if (!entry)
        return {.colorRole = index.row() == 0 && m_rows.entryAt(1) ? ColorRole::Danger : ColorRole::Muted,
                .isStrong = true};
    if (entry->isForeign())
        return {ColorRole::Muted};
    const bool isQuiet = (!m_project.isEmpty() && entry->project != m_project) || index.column() == QueueRows::Place
                         || (index.column() == QueueRows::Start && !entry->startsAt);
    const bool isHeld = entry->reason.code == ReasonCode::Quota || entry->reason.code == ReasonCode::GpuWithdrawn;
    if (index.column() == QueueRows::Why)
        return {isHeld ? ColorRole::Warning : ColorRole::Muted};
    return {.colorRole = isQuiet ? ColorRole::Muted : ColorRole::Text,
            .toolTip = index.column() == QueueRows::Name
                           ? tr("%1, of %2 in %3. Enter opens it.").arg(entry->name, entry->owner, entry->project)
                           : QString(),
            .elision = index.column() == QueueRows::Name ? Qt::ElideMiddle : Qt::ElideRight};
}

QModelIndex QueueTable::moveCursor(CursorAction action, Qt::KeyboardModifiers modifiers)
{
    const QModelIndex wanted = action == MoveHome || action == MoveEnd
                                   ? model()->index(action == MoveHome ? 0 : m_rows.rowCount() - 1, 0)
                                   : RowTable::moveCursor(action, modifiers);
    const int step = wanted.row() < currentIndex().row() ? -1 : 1;
    for (const int offset : {0, step, 2 * step, -step, -2 * step}) {
        if (m_rows.entryAt(wanted.row() + offset))
            return wanted.siblingAtRow(wanted.row() + offset);
    }
    return currentIndex();
}

void QueueTable::mousePressEvent(QMouseEvent* event)
{
    const QueueEntry* entry = m_rows.entryAt(rowAt(event->pos().y()));
    if (!entry)
        return;
    m_dragged = event->button() == Qt::LeftButton && m_isMovable ? QueueRows::handleOf(*entry) : QString();
    m_pressedAt = event->pos();
    RowTable::mousePressEvent(event);
}

void QueueTable::mouseMoveEvent(QMouseEvent* event)
{
    const int y = event->pos().y();
    if (m_dragged.isEmpty() || (!m_gap && std::abs(y - m_pressedAt.y()) < QApplication::startDragDistance()))
        return;
    if (!m_gap)
        m_scroller.start();
    dragTo(y);
}

void QueueTable::dragTo(int y)
{
    m_pointer = y;
    const int half = verticalHeader()->defaultSectionSize() / 2;
    const int row = rowAt(std::clamp(y, 0, viewport()->height()) + half);
    m_gap = row < 0 ? m_rows.rowCount() : std::max(row, m_isClustersOwn ? 0 : 1);
    viewport()->setCursor(Qt::ClosedHandCursor);
    viewport()->update();
}

void QueueTable::mouseReleaseEvent(QMouseEvent* event)
{
    if (m_gap)
        emit dropped(m_dragged, *m_gap);
    endDrag();
    RowTable::mouseReleaseEvent(event);
}

void QueueTable::keyPressEvent(QKeyEvent* event)
{
    // These come here while their move is disabled. They must not pass the selection to a job that the next press would
    // move.
    if (event->modifiers().testFlag(Qt::AltModifier))
        return;
    if (event->key() == Qt::Key_Escape && m_gap)
        endDrag();
    else
        RowTable::keyPressEvent(event);
}

void QueueTable::endDrag()
{
    m_dragged.clear();
    m_gap.reset();
    m_scroller.stop();
    viewport()->unsetCursor();
    viewport()->update();
}

void QueueTable::paintEvent(QPaintEvent* event)
{
    RowTable::paintEvent(event);
    if (m_gap)
        QPainter(viewport())
            .fillRect(0, *m_gap == 0 ? 0 : rowViewportPosition(*m_gap - 1) + rowHeight(*m_gap - 1) - 2,
                      viewport()->width(), 3, theme::color(ColorRole::Accent));
}

} // namespace ty::ui
