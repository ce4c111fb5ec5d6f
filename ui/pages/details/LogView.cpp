#include "ui/pages/details/LogView.h"

#include "ui/theme/StyledColor.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QMenu>
#include <QPainter>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QTextLayout>

namespace ty::ui {
namespace {

constexpr qint64 mostCopiedLines = 100'000;
constexpr int endOfLine = std::numeric_limits<int>::max();

QTextLayout::FormatRange shaded(qsizetype start, qsizetype length, ColorRole colorRole)
{
    QTextCharFormat format;
    format.setBackground(theme::color(colorRole));
    format.setForeground(theme::color(ColorRole::Text));
    return {static_cast<int>(start), static_cast<int>(length), format};
}

} // namespace

LogView::LogView(LogBuffer& buffer) : m_buffer(buffer)
{
    setProperty("look", "well");
    setAccessibleName(tr("Log"));
    setFont(theme::font(Type::Code));
    viewport()->setCursor(Qt::IBeamCursor);
    horizontalScrollBar()->setSingleStep(space::xl);
    connect(&buffer, &LogBuffer::changed, this, &LogView::synchronize);
    connect(&buffer, &LogBuffer::reset, this, [this] {
        const QScopedValueRollback guard(m_scrollsItself, true);
        m_anchor = m_head = {};
        m_marked = 0;
        m_mustReveal = false;
        horizontalScrollBar()->setRange(0, 0);
        setFollowing(true);
    });
}

int LogView::rows() const
{
    return std::max(1, (viewport()->height() - space::s) / lineHeight());
}
qint64 LogView::firstVisibleLine() const
{
    return qint64{verticalScrollBar()->value()} + 1;
}

int LogView::gutterWidth() const
{
    return fontMetrics().horizontalAdvance(QString::number(std::max<qint64>(100, m_buffer.totalLines()))) + space::s
           + space::l;
}

QStringList LogView::visibleText() const
{
    QStringList lines;
    for (qint64 number = firstVisibleLine(); number < firstVisibleLine() + rows() && m_buffer.line(number); ++number)
        lines << m_buffer.line(number)->text;
    return lines;
}

void LogView::setFollowing(bool following)
{
    if (std::exchange(m_following, following) != following)
        emit followingChanged(following);
    synchronize();
}

void LogView::reveal(qint64 line)
{
    m_marked = line;
    m_mustReveal = true;
    setFollowing(false);
}

void LogView::setHighlight(const QRegularExpression& pattern)
{
    m_highlight = pattern;
    viewport()->update();
}

void LogView::setLoadingText(const QString& text)
{
    m_loadingText = text;
    viewport()->update();
}

void LogView::setEmptyText(const QString& text)
{
    m_emptyText = text;
    viewport()->update();
}

void LogView::synchronize()
{
    const QScopedValueRollback guard(m_scrollsItself, true);
    const auto clamped = [](qint64 value) {
        return static_cast<int>(std::clamp<qint64>(value, 0, std::numeric_limits<int>::max()));
    };
    QScrollBar* bar = verticalScrollBar();
    bar->setRange(0, clamped(m_buffer.totalLines() - rows()));
    bar->setPageStep(rows());
    if (m_following)
        bar->setValue(bar->maximum());
    else if (m_mustReveal && (m_marked < firstVisibleLine() || m_marked >= firstVisibleLine() + rows()))
        bar->setValue(clamped(m_marked - 1 - rows() / 2));
    m_buffer.setViewport(firstVisibleLine(), rows(), m_following);

    // The range only grows, so that the text does not jump sideways as lines come and go.
    int widest = 0;
    for (const QString& line : visibleText())
        widest = std::max(widest, fontMetrics().horizontalAdvance(line));
    const int room = viewport()->width() - gutterWidth() - space::s;
    horizontalScrollBar()->setRange(0, std::max(horizontalScrollBar()->maximum(), widest - room));
    horizontalScrollBar()->setPageStep(room);
    if (m_buffer.line(m_marked) && std::exchange(m_mustReveal, false))
        scrollSidewaysToMatch();
    viewport()->update();
}

void LogView::scrollSidewaysToMatch()
{
    const QString& text = m_buffer.line(m_marked)->text;
    const int right =
        fontMetrics().horizontalAdvance(text.left(std::max<qsizetype>(0, m_highlight.match(text).capturedEnd())));
    const int room = horizontalScrollBar()->pageStep();
    horizontalScrollBar()->setValue(right < room ? 0 : right - room / 2);
}

void LogView::resizeEvent(QResizeEvent* event)
{
    if (std::abs(event->size().width() - event->oldSize().width()) > verticalScrollBar()->width())
        horizontalScrollBar()->setRange(0, horizontalScrollBar()->value());
    synchronize();
}

void LogView::scrollContentsBy(int, int dy)
{
    if (m_scrollsItself)
        return;
    m_mustReveal = false;
    setFollowing(dy == 0 ? m_following : verticalScrollBar()->value() == verticalScrollBar()->maximum());
}

void LogView::layOut(QTextLayout& layout, const StyledText& line) const
{
    QList<QTextLayout::FormatRange> formats;
    for (const StyledRun& run : line.runs) {
        const StyledColor styled = StyledColor::of(run.style, font());
        QTextCharFormat format;
        format.setFont(styled.font);
        format.setForeground(styled.foreground);
        if (styled.background.isValid())
            format.setBackground(styled.background);
        formats << QTextLayout::FormatRange{static_cast<int>(run.start), static_cast<int>(run.length), format};
    }
    QTextOption option;
    option.setWrapMode(QTextOption::NoWrap);
    option.setTextDirection(Qt::LeftToRight);
    layout.setTextOption(option);
    layout.setText(line.text);
    layout.setFont(font());
    layout.setFormats(formats);
    layout.beginLayout();
    layout.createLine();
    layout.endLayout();
}

void LogView::paintEvent(QPaintEvent*)
{
    QPainter painter(viewport());
    if (m_buffer.totalLines() == 0) {
        painter.setFont(theme::font(Type::Body));
        painter.setPen(theme::color(ColorRole::Muted));
        painter.drawText(viewport()->rect(), Qt::AlignCenter, m_buffer.isLoaded() ? m_emptyText : m_loadingText);
    }
    for (int row = 0; row <= rows() && firstVisibleLine() + row <= m_buffer.totalLines(); ++row)
        paintLine(painter, firstVisibleLine() + row, space::xs + row * lineHeight());
}

void LogView::paintLine(QPainter& painter, qint64 number, int top) const
{
    const QRect whole(0, top, viewport()->width(), lineHeight());
    const int gutter = gutterWidth();
    painter.setClipping(false);
    if (number == m_marked)
        painter.fillRect(whole, theme::color(ColorRole::AccentSoft));
    painter.setPen(theme::color(number == m_marked ? ColorRole::Accent : ColorRole::Disabled));
    painter.drawText(QRect(0, top, gutter - space::l, lineHeight()), Qt::AlignRight | Qt::AlignVCenter,
                     QString::number(number));
    const StyledText* line = m_buffer.line(number);
    if (!line)
        return;

    QList<QTextLayout::FormatRange> shades;
    if (!m_highlight.pattern().isEmpty()) {
        for (const QRegularExpressionMatch& match : m_highlight.globalMatch(line->text))
            shades << shaded(match.capturedStart(), match.capturedLength(), ColorRole::Match);
    }
    if (const auto [from, to] = std::minmax(m_anchor, m_head);
        from != to && number >= from.first && number <= to.first) {
        const qsizetype start = number == from.first ? from.second : 0;
        shades << shaded(start,
                         std::min<qsizetype>(number == to.first ? to.second : endOfLine, line->text.size()) - start,
                         ColorRole::Selection);
    }
    QTextLayout layout;
    layOut(layout, *line);
    painter.setClipRect(whole.adjusted(gutter - space::xs, 0, 0, 0));
    painter.setPen(theme::color(ColorRole::Text));
    layout.draw(&painter, QPointF(gutter - horizontalScrollBar()->value(), top + 1), shades);
}

LogView::Place LogView::placeAt(QPoint position) const
{
    const qint64 number = firstVisibleLine() + std::clamp((position.y() - space::xs) / lineHeight(), 0, rows());
    const StyledText* line = m_buffer.line(number);
    if (!line)
        return {std::min(number, m_buffer.totalLines()), endOfLine};
    QTextLayout layout;
    layOut(layout, *line);
    return {number, layout.lineAt(0).xToCursor(position.x() - gutterWidth() + horizontalScrollBar()->value())};
}

void LogView::mousePressEvent(QMouseEvent* event)
{
    if (event->button() != Qt::LeftButton)
        return;
    m_head = placeAt(event->pos());
    if (!event->modifiers().testFlag(Qt::ShiftModifier) || m_anchor.first == 0)
        m_anchor = m_head;
    viewport()->update();
}

void LogView::mouseMoveEvent(QMouseEvent* event)
{
    if (!event->buttons().testFlag(Qt::LeftButton))
        return;
    if (const int y = event->pos().y(); y < 0 || y > viewport()->height())
        verticalScrollBar()->triggerAction(y < 0 ? QScrollBar::SliderSingleStepSub : QScrollBar::SliderSingleStepAdd);
    m_head = placeAt(event->pos());
    setFollowing(m_following && m_anchor == m_head);
}

void LogView::mouseDoubleClickEvent(QMouseEvent* event)
{
    m_anchor = m_head = placeAt(event->pos());
    if (const StyledText* line = m_buffer.line(m_head.first)) {
        m_anchor.second = static_cast<int>(line->text.left(m_head.second).lastIndexOf(' ') + 1);
        m_head.second = static_cast<int>((line->text + ' ').indexOf(' ', m_head.second));
    }
    viewport()->update();
}

void LogView::keyPressEvent(QKeyEvent* event)
{
    if (event->matches(QKeySequence::Copy))
        copy();
    else if (event->matches(QKeySequence::SelectAll))
        selectAll();
    else if (event->key() == Qt::Key_Home)
        verticalScrollBar()->setValue(0);
    else if (event->key() == Qt::Key_End)
        setFollowing(true);
    else
        QAbstractScrollArea::keyPressEvent(event);
}

void LogView::contextMenuEvent(QContextMenuEvent* event)
{
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->setFont(theme::font(Type::Body));
    menu->addAction(tr("Copy"), QKeySequence::Copy, this, &LogView::copy)->setEnabled(m_anchor != m_head);
    menu->addAction(tr("Select all"), QKeySequence::SelectAll, this, &LogView::selectAll);
    menu->popup(event->globalPos());
}

void LogView::selectAll()
{
    m_anchor = {1, 0};
    m_head = {m_buffer.totalLines(), endOfLine};
    viewport()->update();
}

void LogView::copy()
{
    const Place from = std::min(m_anchor, m_head);
    const Place to = std::max(m_anchor, m_head);
    if (from == to || from.first < 1)
        return;
    if (to.first - from.first >= mostCopiedLines) {
        emit failed(tr("At most %L1 lines can be copied. Download the log instead.").arg(mostCopiedLines));
        return;
    }
    m_buffer.plainLines(from.first, to.first).then(m_copying.next(), [this, from, to](Result<QStringList> lines) {
        if (!lines) {
            emit failed(lines.error().message);
        } else if (!lines->isEmpty()) {
            lines->last().truncate(to.second);
            lines->first() = lines->first().mid(from.second);
            QGuiApplication::clipboard()->setText(lines->join('\n'));
        }
    });
}

} // namespace ty::ui
