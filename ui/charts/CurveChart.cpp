#include "ui/charts/CurveChart.h"

#include "models/domain/job/TrainingProgress.h"
#include "ui/charts/TraceLayer.h"
#include "ui/theme/Icons.h"
#include "ui/widgets/Labels.h"

#include <QMouseEvent>
#include <QPaintEngine>
#include <QPainter>

namespace ty::ui {
namespace {

constexpr int curveHeader = 22;
constexpr qsizetype mostReadOut = 8;

} // namespace

CurveChart::CurveChart(const QString& title)
{
    setAccessibleName(title);
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::CrossCursor);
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
    return ends.isEmpty()          ? PlotRange{}
           : ends.low == ends.high ? PlotRange{ends.low - (m_axis == PlotAxis::Step ? room : 0), ends.high + room}
                                   : PlotRange{ends.low, ends.high};
}

void CurveChart::setZoom(std::optional<PlotRange> zoom)
{
    const PlotRange whole = wholeRange();
    const double length =
        zoom ? std::max({zoom->length(), m_axis == PlotAxis::Step ? 2 : 0.01, std::abs(zoom->to) * 1e-9}) : HUGE_VAL;
    m_zoom.reset();
    if (length < whole.length()) {
        const double from = std::clamp(zoom->from, whole.from, whole.to - length);
        m_zoom = {from, from + length};
    }
    update();
    emit zoomChanged();
}

PlotFrame CurveChart::frame() const
{
    PlotFrame frame{QRectF(rect()).adjusted(52, curveHeader + space::m, -space::s, -22),
                    m_zoom.value_or(wholeRange()),
                    {},
                    m_axis,
                    m_isLog};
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

QStringList CurveChart::readOut() const
{
    const PlotFrame plot = frame();
    const QList<Hit> found = hits(plot);
    QStringList texts;
    for (const auto& [line, index] : found.mid(0, mostReadOut)) {
        const auto placeOn = [&plot, line, index](PlotAxis axis) {
            return PlotFrame{.x = plot.axis == axis ? plot.x : PlotRange{0, 100}, .axis = axis}.placeText(
                line->points->places(axis)[index]);
        };
        if (texts.isEmpty())
            texts << tr("Step %1 · %2").arg(placeOn(PlotAxis::Step), placeOn(PlotAxis::Time));
        const double raw = line->points->raw().values()[index];
        const QString mean = line->points->isSmoothed() && std::isfinite(raw)
                                 ? tr(" (smoothed %1)").arg(formatFigure(line->points->smoothed().values()[index]))
                                 : QString();
        texts
            << (formatFigure(raw) + mean + "  " + fontMetrics().elidedText(line->label, Qt::ElideLeft, 200)).trimmed();
    }
    return found.size() > mostReadOut ? texts << tr("and %1 more").arg(found.size() - mostReadOut) : texts;
}

void CurveChart::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    const PlotFrame plot = frame();
    paintHeader(painter);
    plot.paintAxes(painter);
    TraceLayer layer(plot, painter.paintEngine()->paintDevice()->devicePixelRatio());
    for (const Line& line : std::as_const(m_lines)) {
        QColor faint = theme::seriesColor(line.color);
        faint.setAlphaF(0.25F);
        if (line.points->isSmoothed())
            layer.add(*line.points, line.points->raw(), faint, 1);
    }
    for (const Line& line : std::as_const(m_lines))
        layer.add(*line.points, line.points->smoothed(), theme::seriesColor(line.color), 1.6);
    layer.paint(painter);
    for (const Line& line : std::as_const(m_lines))
        plot.paintMarks(painter, *line.points,
                        m_lines.size() == 1 ? theme::color(ColorRole::Danger) : theme::seriesColor(line.color));
    if (m_hover)
        paintReadOut(painter, plot);
}

void CurveChart::paintHeader(QPainter& painter) const
{
    const bool hasNonFinite = std::ranges::any_of(
        m_lines, [](const Line& line) { return line.points->raw().over(0, line.points->size()).hasNonFinite; });
    QRect room(0, 0, width() - space::s, curveHeader);
    if (underMouse() || hasFocus() || m_isEnlarged) {
        icon(m_isEnlarged ? "close" : "enlarge", ColorRole::Muted).paint(&painter, room.right() - 15, 3, 16, 16);
        room.setRight(room.right() - curveHeader);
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
    if (m_dragFrom && !m_isPanning) {
        QColor shade = theme::color(ColorRole::Accent);
        shade.setAlphaF(0.15F);
        painter.fillRect(
            QRectF(QPointF(*m_dragFrom, frame.area.top()), QPointF(*m_hover, frame.area.bottom())).normalized(), shade);
    }
    painter.fillRect(QRectF(std::round(*m_hover), frame.area.top(), 1, frame.area.height()),
                     theme::color(ColorRole::BorderStrong));
    const QList<Hit> found = m_dragFrom ? QList<Hit>() : hits(frame);
    if (found.isEmpty())
        return;
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(theme::color(ColorRole::Surface), 1.5));
    for (const auto& [line, index] : found) {
        const double value = line->points->smoothed().values()[index];
        painter.setBrush(theme::seriesColor(line->color));
        if (const QPointF at(frame.xOf(line->points->places(m_axis)[index]),
                             frame.canShow(value) ? frame.yOf(value) : -1);
            frame.area.adjusted(-1, 0, 1, 0).contains(at))
            painter.drawEllipse(at, 4, 4);
    }

    painter.setFont(theme::font(Type::Caption));
    const QStringList texts = readOut();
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
                             theme::seriesColor(found[i - 1].line->color));
        painter.setPen(theme::color(isValue ? ColorRole::Text : ColorRole::Muted));
        painter.drawText(place.adjusted(isValue ? 14 : 0, 0, 0, 0), Qt::AlignVCenter | Qt::TextSingleLine, texts[i]);
    }
}

void CurveChart::setHover(std::optional<double> pixel)
{
    m_hover = pixel ? std::optional(std::clamp<double>(*pixel, 52, std::max(52, width() - space::s))) : std::nullopt;
    update();
}

void CurveChart::zoomAround(double pixel, double factor)
{
    const PlotFrame plot = frame();
    const double centre = plot.placeAt(pixel);
    setZoom(PlotRange{centre + (plot.x.from - centre) * factor, centre + (plot.x.to - centre) * factor});
}

void CurveChart::panBy(double pixels)
{
    const PlotFrame plot = frame();
    if (m_zoom)
        setZoom(PlotRange{plot.placeAt(plot.area.left() + pixels), plot.placeAt(plot.area.right() + pixels)});
}

void CurveChart::mousePressEvent(QMouseEvent* event)
{
    if (event->position().y() < curveHeader) {
        emit enlargeRequested();
        return;
    }
    setHover(event->position().x());
    m_dragFrom = event->button() == Qt::RightButton ? std::nullopt : m_hover;
    m_isPanning = event->button() == Qt::MiddleButton || event->modifiers().testFlag(Qt::ShiftModifier);
}

void CurveChart::mouseMoveEvent(QMouseEvent* event)
{
    const bool isOnTitle = event->position().y() < curveHeader && !m_dragFrom;
    setCursor(isOnTitle ? Qt::PointingHandCursor : Qt::CrossCursor);
    const QString click = m_isEnlarged ? tr("Click to show all charts.") : tr("Click to show only this chart.");
    setToolTip(isOnTitle ? plainTip(accessibleName() + '\n' + click) : QString());
    setHover(isOnTitle ? std::nullopt : std::optional(event->position().x()));
    if (m_dragFrom && m_isPanning)
        panBy(*std::exchange(m_dragFrom, event->position().x()) - event->position().x());
}

void CurveChart::mouseReleaseEvent(QMouseEvent* event)
{
    if (!m_dragFrom)
        return;
    setHover(event->position().x());
    const double to = m_hover.value_or(0);
    if (const double from = std::exchange(m_dragFrom, std::nullopt).value_or(to);
        !m_isPanning && std::abs(from - to) > space::s)
        setZoom(PlotRange{frame().placeAt(std::min(from, to)), frame().placeAt(std::max(from, to))});
}

void CurveChart::wheelEvent(QWheelEvent* event)
{
    const QPoint turn = event->angleDelta();
    if (event->modifiers().testFlag(Qt::ControlModifier))
        zoomAround(event->position().x(), std::pow(0.8, turn.y() / 120.0));
    else if (m_zoom && (event->modifiers().testFlag(Qt::ShiftModifier) || std::abs(turn.x()) > std::abs(turn.y())))
        panBy(-(turn.x() + turn.y()) / 3.0);
    else
        event->ignore();
}

void CurveChart::keyPressEvent(QKeyEvent* event)
{
    const double centre = m_hover.value_or(width() / 2.0);
    const int key = event->key();
    const double stride = (key == Qt::Key_Left ? -1 : 1) * width() / 50.0;
    if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus)
        zoomAround(centre, key == Qt::Key_Minus ? 2 : 0.5);
    else if (key == Qt::Key_Left || key == Qt::Key_Right)
        event->modifiers().testFlag(Qt::ShiftModifier) ? panBy(5 * stride) : setHover(centre + stride);
    else if (key == Qt::Key_Return || key == Qt::Key_Enter || (key == Qt::Key_Escape && m_isEnlarged))
        emit enlargeRequested();
    else if (key == Qt::Key_0)
        setZoom({});
    else
        QWidget::keyPressEvent(event);
}

} // namespace ty::ui
