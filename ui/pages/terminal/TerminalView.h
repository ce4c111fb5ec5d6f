#pragma once

#include "ui/pages/terminal/TerminalScreen.h"

#include <QAbstractScrollArea>

namespace ty::ui {

/// Paints a terminal, and takes the keyboard and the mouse for it.
class TerminalView : public QAbstractScrollArea {
    Q_OBJECT
public:
    TerminalView();

    void feed(const QByteArray& output);
    QSize cells() const { return m_screen.size(); }
    /// The scrollback and the screen.
    QString text() const;

signals:
    void input(const QByteArray& bytes);
    void resized(QSize cells);

protected:
    bool event(QEvent* event) override;
    bool focusNextPrevChild(bool) override { return false; }
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void inputMethodEvent(QInputMethodEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    void paintLine(QPainter& painter, int number) const;
    QRectF rectOf(QPoint cell, int width = 1) const;
    QPoint cellAt(QPointF position) const;
    std::pair<QPoint, QPoint> selection() const;
    QString selectedText() const;
    bool passMouse(const QMouseEvent& event, bool pressed);
    bool handleOwnKey(const QKeyEvent& event);
    void updateScrollRange();
    void copy() const;
    void paste();

    TerminalScreen m_screen;
    QSizeF m_cellSize;
    QPoint m_anchor;
    QPoint m_head;
    int m_wheelRest = 0;
};

} // namespace ty::ui
