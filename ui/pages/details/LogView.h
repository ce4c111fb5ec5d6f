#pragma once

#include "models/viewmodels/logs/LogBuffer.h"

#include <QAbstractScrollArea>
#include <QRegularExpression>

class QTextLayout;

namespace ty::ui {

/// Paints the visible lines of a log, and knows nothing of the others.
class LogView : public QAbstractScrollArea {
    Q_OBJECT
public:
    explicit LogView(LogBuffer& buffer);

    bool isFollowing() const { return m_following; }
    void setFollowing(bool following);
    /// Marks a line and brings it into view, also if the log has not loaded yet.
    void reveal(qint64 line);
    void setHighlight(const QRegularExpression& pattern);
    /// Shown while the log has no lines.
    void setEmptyText(const QString& text);
    /// For as long as the log has not come.
    void setLoadingText(const QString& text);

    qint64 firstVisibleLine() const;
    qint64 markedLine() const { return m_marked; }
    QStringList visibleText() const;

signals:
    void followingChanged(bool following);
    void failed(const QString& message);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void scrollContentsBy(int dx, int dy) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    using Place = std::pair<qint64, int>; ///< A line and a column.

    void synchronize();
    void scrollSidewaysToMatch();
    void layOut(QTextLayout& layout, const StyledText& line) const;
    void paintLine(QPainter& painter, qint64 number, int top) const;
    Place placeAt(QPoint position) const;
    int lineHeight() const { return fontMetrics().height() + 2; }
    int rows() const;
    int gutterWidth() const;
    void selectAll();
    void copy();

    LogBuffer& m_buffer;
    QRegularExpression m_highlight;
    QString m_emptyText;
    QString m_loadingText;
    Place m_anchor;
    Place m_head;
    qint64 m_marked = 0;
    bool m_mustReveal = false;
    bool m_following = true;
    bool m_scrollsItself = false;
    LatestCall m_copying;
};

} // namespace ty::ui
