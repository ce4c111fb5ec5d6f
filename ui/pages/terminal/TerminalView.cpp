#include "ui/pages/terminal/TerminalView.h"

#include "ui/theme/StyledColor.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QMenu>
#include <QPainter>
#include <QScrollBar>

namespace ty::ui {
namespace {

constexpr QPoint terminalInset(6, 4);
constexpr Qt::KeyboardModifiers ownModifiers = Qt::ControlModifier | Qt::ShiftModifier;

bool comesBefore(QPoint a, QPoint b)
{
    return std::pair(a.y(), a.x()) < std::pair(b.y(), b.x());
}

} // namespace

TerminalView::TerminalView()
{
    setProperty("look", "well");
    setAccessibleName(tr("Terminal"));
    setAccessibleDescription(tr("Ctrl+Shift+C copies, Ctrl+Shift+V pastes, and Ctrl+Tab leaves the terminal."));
    setAttribute(Qt::WA_InputMethodEnabled);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    setFont(theme::font(Type::Code));
    viewport()->setCursor(Qt::IBeamCursor);
    const QFontMetricsF metrics(theme::font(Type::Code));
    m_cellSize = {metrics.horizontalAdvance('M'), std::ceil(metrics.height())};
    connect(&m_screen, &TerminalScreen::input, this, &TerminalView::input);
}

void TerminalView::feed(const QByteArray& output)
{
    m_screen.feed(output);
    updateScrollRange();
}

QString TerminalView::text() const
{
    return m_screen.text({}, {cells().width(), m_screen.scrollback() + cells().height() - 1});
}

void TerminalView::updateScrollRange()
{
    QScrollBar* bar = verticalScrollBar();
    const bool atEnd = bar->value() == bar->maximum();
    bar->setRange(0, m_screen.scrollback());
    bar->setPageStep(cells().height());
    bar->setEnabled(bar->maximum() > 0);
    if (atEnd)
        bar->setValue(bar->maximum());
    viewport()->update();
}

void TerminalView::resizeEvent(QResizeEvent*)
{
    const QSize room = viewport()->size() - 2 * QSize(terminalInset.x(), terminalInset.y());
    const QSize fitting(std::max(8, static_cast<int>(room.width() / m_cellSize.width())),
                        std::max(2, static_cast<int>(room.height() / m_cellSize.height())));
    if (fitting == cells())
        return;
    m_screen.resize(fitting);
    updateScrollRange();
    emit resized(fitting);
}

QRectF TerminalView::rectOf(QPoint cell, int width) const
{
    const double left = std::round(cell.x() * m_cellSize.width());
    return QRectF(left, (cell.y() - verticalScrollBar()->value()) * m_cellSize.height(),
                  std::round((cell.x() + width) * m_cellSize.width()) - left, m_cellSize.height())
        .translated(terminalInset);
}

QPoint TerminalView::cellAt(QPointF position) const
{
    position -= terminalInset;
    return {std::clamp(qRound(position.x() / m_cellSize.width()), 0, cells().width()),
            verticalScrollBar()->value()
                + std::clamp(static_cast<int>(position.y() / m_cellSize.height()), 0, cells().height() - 1)};
}

std::pair<QPoint, QPoint> TerminalView::selection() const
{
    return std::minmax(m_anchor, m_head, comesBefore);
}
QString TerminalView::selectedText() const
{
    return m_screen.text(selection().first, selection().second);
}

void TerminalView::paintEvent(QPaintEvent*)
{
    QPainter painter(viewport());
    for (int row = 0; row < cells().height(); ++row)
        paintLine(painter, verticalScrollBar()->value() + row);
    if (const std::optional<QPoint> cursor = m_screen.cursor()) {
        QColor color = theme::color(ColorRole::Accent);
        painter.setPen(color);
        color.setAlphaF(hasFocus() ? 0.45F : 0.0F);
        painter.setBrush(color);
        painter.drawRect(rectOf(*cursor).adjusted(0, 0, -1, -1));
    }
}

void TerminalView::paintLine(QPainter& painter, int number) const
{
    const auto [from, to] = selection();
    const double ascent = fontMetrics().ascent();
    std::optional<TextStyle> style;
    StyledColor styled;
    for (QPoint at(0, number); const TerminalCell& cell : m_screen.line(number)) {
        if (std::exchange(style, cell.style) != cell.style) {
            styled = StyledColor::of(cell.style, font());
            painter.setFont(styled.font);
            painter.setPen(styled.foreground);
        }
        const QRectF rect = rectOf(at, cell.width);
        if (!comesBefore(at, from) && comesBefore(at, to))
            painter.fillRect(rect, theme::color(ColorRole::Selection));
        else if (styled.background.isValid())
            painter.fillRect(rect, styled.background);
        if (!cell.text.isEmpty())
            painter.drawText(rect.topLeft() + QPointF(0, ascent), cell.text);
        ++at.rx();
    }
}

bool TerminalView::event(QEvent* event)
{
    // Ctrl+R, Ctrl+D and the like belong to the shell here, and not to the window's actions.
    if (event->type() == QEvent::ShortcutOverride) {
        event->accept();
        return true;
    }
    if (event->type() == QEvent::FocusIn || event->type() == QEvent::FocusOut)
        viewport()->update();
    return QAbstractScrollArea::event(event);
}

bool TerminalView::handleOwnKey(const QKeyEvent& event)
{
    const QKeyCombination keys = event.keyCombination();
    if (keys == (ownModifiers | Qt::Key_C))
        copy();
    else if (keys == (ownModifiers | Qt::Key_V) || keys == (Qt::ShiftModifier | Qt::Key_Insert))
        paste();
    else if (keys == (Qt::ShiftModifier | Qt::Key_PageUp) || keys == (Qt::ShiftModifier | Qt::Key_PageDown))
        verticalScrollBar()->triggerAction(event.key() == Qt::Key_PageUp ? QScrollBar::SliderPageStepSub
                                                                         : QScrollBar::SliderPageStepAdd);
    else if (event.modifiers().testFlag(Qt::ControlModifier)
             && (event.key() == Qt::Key_Tab || event.key() == Qt::Key_Backtab))
        QAbstractScrollArea::focusNextPrevChild(event.key() == Qt::Key_Tab);
    else
        return false;
    return true;
}

void TerminalView::keyPressEvent(QKeyEvent* event)
{
    if (handleOwnKey(*event))
        return;
    if (!event->text().isEmpty()) {
        m_anchor = m_head;
        verticalScrollBar()->triggerAction(QScrollBar::SliderToMaximum);
    }
    m_screen.press(*event);
}

void TerminalView::inputMethodEvent(QInputMethodEvent* event)
{
    m_screen.type(event->commitString());
}

void TerminalView::copy() const
{
    if (m_anchor != m_head)
        QGuiApplication::clipboard()->setText(selectedText());
}

void TerminalView::paste()
{
    verticalScrollBar()->triggerAction(QScrollBar::SliderToMaximum);
    m_screen.paste(QGuiApplication::clipboard()->text());
}

/// Shift keeps the mouse for selecting.
bool TerminalView::passMouse(const QMouseEvent& event, bool pressed)
{
    if (!m_screen.wantsMouse() || event.modifiers().testFlag(Qt::ShiftModifier))
        return false;
    const QPoint cell =
        cellAt(event.position() - QPointF(m_cellSize.width() / 2, 0)) - QPoint(0, verticalScrollBar()->value());
    m_screen.mouse(cell, event.button() == Qt::LeftButton ? 1 : 0, pressed);
    return true;
}

void TerminalView::mousePressEvent(QMouseEvent* event)
{
    if (passMouse(*event, true))
        return;
    if (event->button() == Qt::LeftButton)
        m_anchor = m_head = cellAt(event->position());
    else if (event->button() == Qt::MiddleButton)
        m_screen.paste(QGuiApplication::clipboard()->text(QClipboard::Selection));
    viewport()->update();
}

void TerminalView::mouseMoveEvent(QMouseEvent* event)
{
    if (passMouse(*event, true) || !event->buttons().testFlag(Qt::LeftButton))
        return;
    if (const double y = event->position().y(); y < 0 || y > viewport()->height())
        verticalScrollBar()->triggerAction(y < 0 ? QScrollBar::SliderSingleStepSub : QScrollBar::SliderSingleStepAdd);
    m_head = cellAt(event->position());
    viewport()->update();
}

void TerminalView::mouseReleaseEvent(QMouseEvent* event)
{
    if (!passMouse(*event, false) && m_anchor != m_head && QGuiApplication::clipboard()->supportsSelection())
        QGuiApplication::clipboard()->setText(selectedText(), QClipboard::Selection);
}

void TerminalView::mouseDoubleClickEvent(QMouseEvent* event)
{
    if (passMouse(*event, true))
        return;
    m_anchor = m_head = cellAt(event->position());
    const QList<TerminalCell> line = m_screen.line(m_head.y());
    const auto isInWord = [&line](int column) {
        return column >= 0 && column < line.size()
               && (line[column].width == 0 || !line[column].text.trimmed().isEmpty());
    };
    while (isInWord(m_anchor.x() - 1))
        --m_anchor.rx();
    while (isInWord(m_head.x()))
        ++m_head.rx();
    viewport()->update();
}

void TerminalView::wheelEvent(QWheelEvent* event)
{
    if (!m_screen.isAlternate()) {
        QAbstractScrollArea::wheelEvent(event);
        return;
    }
    constexpr int notch = 120;
    for (m_wheelRest += event->angleDelta().y(); std::abs(m_wheelRest) >= notch;
         m_wheelRest -= m_wheelRest > 0 ? notch : -notch) {
        if (m_screen.wantsMouse())
            m_screen.mouse(cellAt(event->position()), m_wheelRest > 0 ? 4 : 5, true);
        else
            m_screen.press(QKeyEvent(QEvent::KeyPress, m_wheelRest > 0 ? Qt::Key_Up : Qt::Key_Down, Qt::NoModifier));
    }
}

void TerminalView::contextMenuEvent(QContextMenuEvent* event)
{
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->setFont(theme::font(Type::Body));
    menu->addAction(tr("Copy"), ownModifiers | Qt::Key_C, this, &TerminalView::copy)->setEnabled(m_anchor != m_head);
    menu->addAction(tr("Paste"), ownModifiers | Qt::Key_V, this, &TerminalView::paste);
    menu->popup(event->globalPos());
}

} // namespace ty::ui
