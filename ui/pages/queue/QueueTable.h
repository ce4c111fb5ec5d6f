#pragma once
#include "models/viewmodels/queue/QueueRows.h"
#include "ui/widgets/RowTable.h"

#include <QTimer>

namespace ty::ui {

/// The waiting jobs, whose rows can be dragged. It only reports a drop: the order shown is always the server's.
class QueueTable : public RowTable {
    Q_OBJECT

public:
    explicit QueueTable(QueueRows& rows);

    /// The selection stays with its job.
    void showQueue(const Queue& queue);
    const QueueEntry* selected() const { return m_rows.entryAt(selectedRow()); }
    /// Scrolls along with the selected job's next move, which is the user's own.
    void followSelection() { m_follows = true; }
    /// The jobs of other projects are dimmed. They are not hidden, since the order is one.
    void setProject(const QString& project);
    void setMovable(bool isMovable) { m_isMovable = isMovable; }

signals:
    /// Above the row `gap`.
    void dropped(const QString& id, int gap);

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    QModelIndex moveCursor(CursorAction action, Qt::KeyboardModifiers modifiers) override;

private:
    CellLook queueLook(const QModelIndex& index) const;
    void fitColumns();
    void dragTo(int y);
    void endDrag();

    QueueRows& m_rows;
    QString m_project;
    bool m_isMovable = true;
    bool m_isClustersOwn = false;
    bool m_showsMembers = false;
    QString m_dragged;
    QPoint m_pressedAt;
    std::optional<int> m_gap;
    int m_pointer = 0;
    QTimer m_scroller;
    bool m_follows = false;
};

} // namespace ty::ui
