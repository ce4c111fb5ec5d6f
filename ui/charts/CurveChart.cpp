#include "ui/charts/CurveChart.h"

#include "models/domain/job/TrainingProgress.h"
#include "ui/theme/Icons.h"
#include "ui/widgets/Labels.h"

#include <QMouseEvent>
#include <QPaintEngine>
#include <QPainter>

namespace ty::ui {
namespace {

constexpr qsizetype mostReadOut = 8;

} // namespace

CurveChart::CurveChart(const QString& title)
{
    setAccessibleName(title);
    setFocusPolicy(Qt::StrongFocus);
    setMinimumHeight(180);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Expanding);
}

void CurveChart::setLines(const QList<Line>& lines)
{
    m_lines = lines;
    m_lines.removeIf([](const Line& line) { return line.points->size() == 0; });
    QStringList lasts;
    for (const Line& line : m_lines.mid(0, mostReadOut))
        lasts << (line.label + ' ' + formatFigure(line.points->raw().values().back())).trimmed();
    setAccessibleDescription(lasts.join(", "));
    update();
}

void CurveChart::setScales(PlotAxis axis, bool isLog)
{
    m_isLog = isLog;
    setZoom(std::exchange(m_axis, axis) == axis ? m_zoom : std::nullopt);
}

PlotRange CurveChart::wholeRange() const
{
    Extremes ends;
    for (const Line& line : m_lines) {
        ends.add(line.points->places(m_axis).front());
        ends.add(line.points->places(m_axis).back());
    }
    const double room = std::max(1.0, std::abs(ends.high) * 1e-9);
    if (ends.isEmpty())
        return PlotRange{};
    if (ends.low == ends.high)
        return PlotRange{ends.low - (m_axis == PlotAxis::Step && ends.low != 0 ? room : 0), ends.high + room};
    return PlotRange{ends.low, ends.high};
}

void CurveChart::setZoom(std::optional<PlotRange> zoom)
{
    const PlotRange whole = wholeRange();
    const double length =
        zoom ? std::max({zoom->length(), m_axis == PlotAxis::Step ? 2 : 0.01, std::abs(zoom->to) * 1e-9}) : HUGE_VAL;
    m_zoom.reset();
    if (length < whole.length() * (1 - 1e-9)) {
        const double from = std::clamp(zoom->from, whole.from, whole.to - length);
        m_zoom = {from, from + length};
    }
    update();
    emit zoomChanged();
}

PlotFrame CurveChart::frame() const
{
    const QRectF area = QRectF(rect()).adjusted(52, headerHeight + space::m, -space::s, -24);
    PlotFrame frame{area, m_zoom.value_or(wholeRange()), {}, m_axis, m_isLog};
    Extremes inView;
    for (const Line& line : m_lines) {
        const std::span<const double> places = line.points->places(m_axis);
        auto [begin, end] = frame.stretchOf(*line.points);
        if (end - begin > 4) { // A spike just out of view must not flatten what is in it.
            begin += places[begin] < frame.x.from ? 1 : 0;
            end -= places[end - 1] > frame.x.to ? 1 : 0;
        }
        if (places.front() <= frame.x.to && places.back() >= frame.x.from)
            inView.add(line.points->raw().over(begin, end));
    }
    frame.fit(inView);
    return frame;
}

QList<CurveChart::Hit> CurveChart::hits(const PlotFrame& frame) const
{
    QList<Hit> found;
    for (const Line& line : m_hover ? std::span(m_lines) : std::span<const Line>()) {
        const std::span<const double> places = line.points->places(m_axis);
        const auto distance = [&](size_t i) { return std::abs(frame.xOf(places[i]) - *m_hover); };
        const size_t after = std::min<size_t>(
            std::ranges::lower_bound(places, frame.placeAt(*m_hover)) - places.begin(), places.size() - 1);
        const size_t nearest = after > 0 && distance(after - 1) < distance(after) ? after - 1 : after;
        const bool isInside = frame.xOf(places.front()) <= *m_hover && *m_hover <= frame.xOf(places.back());
        if (isInside || distance(nearest) < 24)
            found << Hit{&line, nearest};
    }
    std::ranges::stable_sort(found, std::greater(), [](const Hit& hit) {
        const double value = hit.line->points->raw().values()[hit.index];
        return std::isnan(value) ? HUGE_VAL : value;
    });
    return found;
}

QList<CurveChart::Hit> CurveChart::nearPointer(const QList<Hit>& found, const PlotFrame& frame) const
{
    const qsizetype above = std::ranges::count_if(found, [&](const Hit& hit) {
        const double value = hit.line->points->raw().values()[hit.index];
        return frame.canShow(value) ? frame.yOf(value) < m_pointerY : !(value <= 0);
    });
    const qsizetype lastStart = std::max<qsizetype>(0, found.size() - mostReadOut);
    return found.mid(std::clamp<qsizetype>(above - mostReadOut / 2, 0, lastStart), mostReadOut);
}

QStringList CurveChart::readOut() const
{
    const PlotFrame plot = frame();
    const QList<Hit> found = hits(plot);
    QStringList texts;
    for (const auto& [line, index] : nearPointer(found, plot)) {
        const auto placeOn = [&plot, line, index](PlotAxis axis) {
            return PlotFrame{.x = plot.axis == axis ? plot.x : PlotRange{0, 100}, .axis = axis}.placeText(
                line->points->places(axis)[index]);
        };
        if (texts.isEmpty())
            texts << tr("Step %1 · %2").arg(placeOn(PlotAxis::Step), placeOn(PlotAxis::Time));
        const double raw = line->points->raw().values()[index];
        const QString mean = line->points->isSmoothed() && std::isfinite(raw)
                                 ? tr(" (smoothed %1)").arg(plot.valueText(line->points->smoothed().values()[index]))
                                 : QString();
        texts << (plot.valueText(raw) + mean + "  " + fontMetrics().elidedText(line->label, Qt::ElideLeft, 200))
                     .trimmed();
    }
    return found.size() > mostReadOut ? texts << tr("and %1 more").arg(found.size() - mostReadOut) : texts;
}

QRectF CurveChart::plotArea() const
{
    return frame().area;
}

std::optional<Plot> CurveChart::plot() const
{
    const PlotFrame shown = frame();
    Plot plot = shown.axes();
    // Qt Charts' time grows with the points, so many lines share them out in wider columns.
    const double column = std::clamp(std::ceil(static_cast<double>(m_lines.size()) / 3), 1.0, 4.0);
    for (const Line& line : m_lines) {
        QColor faint = theme::seriesColor(line.color);
        faint.setAlphaF(0.25F);
        if (line.points->isSmoothed())
            plot.backdrop << shown.strokeOf(*line.points, line.points->raw(), faint, 2 * column - 1);
    }
    for (const Line& line : m_lines)
        plot.strokes << shown.strokeOf(*line.points, line.points->smoothed(), theme::seriesColor(line.color), column);
    return plot;
}

void CurveChart::paintOver(QPainter& painter) const
{
    const PlotFrame shown = frame();
    paintHeader(painter);
    for (const Line& line : m_lines)
        shown.paintMarks(painter, *line.points,
                         m_lines.size() == 1 ? theme::color(ColorRole::Danger) : theme::seriesColor(line.color));
    if (m_hover && !isDragging())
        paintReadOut(painter, shown);
}

void CurveChart::paintHeader(QPainter& painter) const
{
    const bool hasNonFinite = std::ranges::any_of(
        m_lines, [](const Line& line) { return line.points->raw().over(0, line.points->size()).hasNonFinite; });
    QRect room(0, 0, width() - space::s, headerHeight);
    if (underMouse() || hasFocus() || m_isEnlarged) {
        icon(m_isEnlarged ? "close" : "enlarge", ColorRole::Muted).paint(&painter, room.right() - 15, 3, 16, 16);
        room.setRight(room.right() - headerHeight);
    }
    painter.setFont(theme::font(Type::Caption));
    for (const auto& [text, colorRole] :
         {std::pair(m_lines.size() == 1 ? formatFigure(m_lines[0].points->raw().values().back()) : QString(),
                    ColorRole::Muted),
          {hasNonFinite ? tr("× NaN or infinite") : QString(), ColorRole::Danger}}) {
        painter.setPen(theme::color(colorRole));
        painter.drawText(room, Qt::AlignVCenter | Qt::AlignRight, text);
        room.setRight(room.right() - painter.fontMetrics().horizontalAdvance(text) - (text.isEmpty() ? 0 : space::m));
    }
    painter.setFont(theme::font(Type::Strong));
    painter.setPen(theme::color(hasFocus() ? ColorRole::Accent : ColorRole::Text));
    painter.drawText(room, Qt::AlignVCenter | Qt::TextSingleLine,
                     painter.fontMetrics().elidedText(accessibleName().simplified(), Qt::ElideMiddle, room.width()));
}

void CurveChart::paintReadOut(QPainter& painter, const PlotFrame& frame) const
{
    constexpr int lineHeight = 16;
    const QList<Hit> found = hits(frame);
    if (found.isEmpty())
        return;
    for (const auto& [line, index] : found) {
        const double value = line->points->smoothed().values()[index];
        if (const QPointF at(frame.xOf(line->points->places(m_axis)[index]),
                             frame.canShow(value) ? frame.yOf(value) : -1);
            frame.area.adjusted(-1, 0, 1, 0).contains(at))
            paintDot(painter, at, theme::seriesColor(line->color));
    }

    painter.setFont(theme::font(Type::Caption));
    const QStringList texts = readOut();
    const QList<Hit> listed = nearPointer(found, frame);
    int widest = 0;
    for (const QString& text : texts)
        widest = std::max(widest, painter.fontMetrics().horizontalAdvance(text));
    QRectF box(0, 0, widest + 30, static_cast<double>(texts.size() * lineHeight + space::s));
    box.moveTo(std::max(0.5, *m_hover > width() / 2.0 ? *m_hover - space::m - box.width()
                                                      : std::min(*m_hover + space::m, width() - box.width() - 1)),
               std::max(0.5, std::min(frame.area.top(), height() - box.height() - 1)));
    painter.setPen(theme::color(ColorRole::BorderStrong));
    painter.setBrush(theme::color(ColorRole::Surface));
    painter.drawRoundedRect(box, 6, 6);
    for (int i = 0; i < texts.size(); ++i) {
        const QRectF place(box.left() + space::s, box.top() + space::xs + i * lineHeight, box.width(), lineHeight);
        const bool isValue = i > 0 && i <= mostReadOut;
        if (isValue)
            painter.fillRect(QRectF(place.left(), place.center().y() - 1.5, 9, 3),
                             theme::seriesColor(listed[i - 1].line->color));
        painter.setPen(theme::color(isValue ? ColorRole::Text : ColorRole::Muted));
        painter.drawText(place.adjusted(isValue ? 14 : 0, 0, 0, 0), Qt::AlignVCenter | Qt::TextSingleLine, texts[i]);
    }
}

void CurveChart::hoverAt(std::optional<double> pixel)
{
    m_hover = pixel;
    update();
}

void CurveChart::zoomTo(double left, double right)
{
    const PlotFrame shown = frame();
    setZoom(PlotRange{shown.placeAt(left), shown.placeAt(right)});
}

void CurveChart::mousePressEvent(QMouseEvent* event)
{
    if (event->position().y() < headerHeight)
        emit enlargeRequested();
    else
        ChartView::mousePressEvent(event);
}

void CurveChart::mouseMoveEvent(QMouseEvent* event)
{
    m_pointerY = event->position().y();
    const bool isOnTitle = event->position().y() < headerHeight && !isDragging();
    setCursor(isOnTitle ? Qt::PointingHandCursor : Qt::CrossCursor);
    const QString click = m_isEnlarged ? tr("Click to show all charts.") : tr("Click to show only this chart.");
    setToolTip(isOnTitle ? plainTip(accessibleName() + '\n' + click) : QString());
    if (isOnTitle)
        hoverAt({});
    else
        ChartView::mouseMoveEvent(event);
}

void CurveChart::keyPressEvent(QKeyEvent* event)
{
    const int key = event->key();
    if (key == Qt::Key_Return || key == Qt::Key_Enter || (key == Qt::Key_Escape && m_isEnlarged))
        emit enlargeRequested();
    else
        ChartView::keyPressEvent(event);
}

} // namespace ty::ui
