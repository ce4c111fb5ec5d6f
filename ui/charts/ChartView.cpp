#include "ui/charts/ChartView.h"

#include "models/core/Text.h"
#include "ui/theme/Theme.h"

#include <QAreaSeries>
#include <QCategoryAxis>
#include <QChart>
#include <QGraphicsLayout>
#include <QGraphicsScene>
#include <QLineSeries>
#include <QMouseEvent>
#include <QPainter>

#include <cmath>

namespace ty::ui {
namespace {

/// Each series costs time, so a line's stretches after this many are painted without Qt Charts.
constexpr qsizetype mostStretches = 40;
// In pixels of line. A wide pen takes several times as long as a thin one, and antialiasing twice as long.
constexpr double longestWideLine = 3'000;
constexpr double longestSmoothPlot = 60'000;

double lengthOf(const QPolygonF& line)
{
    double length = 0;
    for (qsizetype i = 1; i < line.size(); ++i)
        length += (line[i] - line[i - 1]).manhattanLength();
    return length;
}

/// Whether Qt Charts draws this stretch of the stroke. A line series would not show a lone point.
bool isSeries(const Stroke& stroke, qsizetype stretch)
{
    return stretch < mostStretches && stroke.stretches[stretch].size() > 1;
}

QPen penFor(const Stroke& stroke, bool isWide)
{
    QPen pen(stroke.color, isWide ? 1.6 : 1);
    pen.setCosmetic(!isWide);
    return pen;
}

/// Qt Charts works out a shape for hit tests of each series, which takes as long as painting it. These need none.
void paintBackdrop(QPainter& painter, const QRectF& area, const QList<Stroke>& strokes)
{
    painter.save();
    painter.setClipRect(area);
    for (const Stroke& stroke : strokes) {
        painter.setPen(penFor(stroke, false));
        for (const QPolygonF& stretch : stroke.stretches) {
            painter.setRenderHint(QPainter::Antialiasing, lengthOf(stretch) < longestWideLine);
            painter.drawPolyline(stretch);
        }
    }
    painter.restore();
}

/// Paints the stretches that are no series.
void paintRest(QPainter& painter, const QRectF& area, const QList<Stroke>& strokes)
{
    int dotsLeft = 300;
    for (const Stroke& stroke : strokes) {
        for (qsizetype i = 0; i < stroke.stretches.size(); ++i) {
            const QPolygonF& stretch = stroke.stretches[i];
            if (isSeries(stroke, i))
                continue;
            if (stretch.size() > 1) {
                painter.save();
                painter.setClipRect(area);
                painter.setPen(penFor(stroke, false));
                painter.drawPolyline(stretch);
                painter.restore();
            } else if (area.adjusted(-1, -1, 1, 1).contains(stretch.first()) && dotsLeft-- > 0) {
                painter.setPen(QPen(stroke.color, 5, Qt::SolidLine, Qt::RoundCap));
                painter.drawPoint(stretch.first());
            }
        }
    }
}

} // namespace

/// Both axes run from 0 to 1 and have their labels as categories. So Qt Charts never meets a range that it takes for
/// empty, a logarithm of zero, or a NaN.
class ChartView::Scene {
public:
    Scene()
    {
        m_scene.setItemIndexMethod(QGraphicsScene::NoIndex);
        m_scene.addItem(m_chart);
        m_chart->legend()->hide();
        m_chart->setBackgroundVisible(false);
        m_chart->setMargins({});
        m_chart->layout()->setContentsMargins(0, 0, 0, 0);
        m_chart->addAxis(m_x.axis, Qt::AlignBottom);
        m_chart->addAxis(m_y.axis, Qt::AlignLeft);
        for (QCategoryAxis* axis : {m_x.axis, m_y.axis}) {
            axis->setRange(0, 1);
            axis->setStartValue(-1);
            axis->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
            axis->setTruncateLabels(false);
            axis->setLineVisible(false);
            axis->setGridLineVisible(false); // It would add a line at each end of the range.
        }
    }

    void paint(QPainter& painter, const QRectF& bounds, const QRectF& area, const Plot& plot)
    {
        m_area = area;
        m_chart->setGeometry(bounds);
        m_chart->setPlotArea(area);
        showTicks(m_x, plot.xTicks, [this](double pixel) { return unitOf({pixel, 0}).x(); });
        showTicks(m_y, plot.yTicks, [this](double pixel) { return unitOf({0, pixel}).y(); });
        const double length = showStrokes(plot.strokes);
        m_chart->layout()->activate();

        for (const Tick& tick : plot.yTicks)
            painter.fillRect(QRectF(area.left(), std::floor(tick.pixel), area.width(), 1),
                             theme::color(ColorRole::Border));
        painter.fillRect(QRectF(area.left(), area.bottom(), area.width(), 1), theme::color(ColorRole::BorderStrong));
        paintBackdrop(painter, area, plot.backdrop);
        painter.setRenderHint(QPainter::Antialiasing, length < longestSmoothPlot);
        m_scene.render(&painter, bounds, bounds);
    }

private:
    struct Axis {
        QCategoryAxis* axis = new QCategoryAxis;
        QList<Tick> shown;
    };

    QPointF unitOf(QPointF pixel) const
    {
        return {(pixel.x() - m_area.left()) / m_area.width(), (m_area.bottom() - pixel.y()) / m_area.height()};
    }

    static void showTicks(Axis& shown, QList<Tick> ticks, const std::function<double(double)>& unitOf)
    {
        QCategoryAxis& axis = *shown.axis;
        axis.setLabelsFont(theme::font(Type::Caption));
        axis.setLabelsColor(theme::color(ColorRole::Muted));
        for (Tick& tick : ticks)
            tick.pixel = std::clamp(unitOf(tick.pixel), 0.0, 1.0);
        std::ranges::sort(ticks, {}, &Tick::pixel);
        if (std::exchange(shown.shown, ticks) == ticks)
            return;
        for (const QString& label : axis.categoriesLabels())
            axis.remove(label);
        // A label is rich text, and names its category. Empty tags keep two that read alike apart.
        for (qsizetype i = 0; i < ticks.size(); ++i)
            axis.append(ticks[i].text.toHtmlEscaped() + QString("<i></i>").repeated(i), ticks[i].pixel);
    }

    template <class Series>
    Series* add(Series* series)
    {
        m_chart->addSeries(series);
        series->attachAxis(m_x.axis);
        series->attachAxis(m_y.axis);
        return series;
    }

    void fill(QLineSeries& series, QPolygonF line) const
    {
        for (QPointF& point : line)
            point = unitOf(point);
        if (series.points() != line)
            series.replace(line);
    }

    /// Gives the length of all lines.
    double showStrokes(const QList<Stroke>& strokes)
    {
        qsizetype lines = 0;
        qsizetype washes = 0;
        double total = 0;
        for (const Stroke& stroke : strokes) {
            for (qsizetype i = 0; i < stroke.stretches.size(); ++i) {
                if (!isSeries(stroke, i))
                    continue;
                const QPolygonF& line = stroke.stretches[i];
                if (lines == m_lines.size())
                    m_lines << add(new QLineSeries);
                const double length = lengthOf(line);
                const bool isWide = length < longestWideLine;
                m_lines[lines]->setPen(penFor(stroke, isWide));
                fill(*m_lines[lines++], line);
                total += length;
                if (stroke.hasWash && isWide)
                    showWash(washes++, line, stroke.color);
            }
        }
        for (QLineSeries* unused : m_lines.sliced(lines))
            fill(*unused, {});
        for (qsizetype i = 0; i < m_washes.size(); ++i)
            m_washes[i]->setVisible(i < washes);
        return total;
    }

    void showWash(qsizetype index, const QPolygonF& line, QColor color)
    {
        if (index == m_washes.size())
            m_washes << add(new QAreaSeries(new QLineSeries(m_chart)));
        color.setAlphaF(0.09F);
        m_washes[index]->setPen(Qt::NoPen);
        m_washes[index]->setBrush(color);
        fill(*m_washes[index]->upperSeries(), line);
    }

    QGraphicsScene m_scene;
    QChart* m_chart = new QChart;
    Axis m_x;
    Axis m_y;
    QRectF m_area;
    QList<QLineSeries*> m_lines;
    QList<QAreaSeries*> m_washes;
};

ChartView::ChartView()
{
    setMouseTracking(true);
    setCursor(Qt::CrossCursor);
}

ChartView::~ChartView() = default;

void ChartView::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    const QRectF area = plotArea();
    if (const std::optional<Plot> shown = area.isEmpty() ? std::nullopt : plot()) {
        if (!m_scene)
            m_scene = std::make_unique<Scene>();
        m_scene->paint(painter, rect(), area, *shown);
        paintRest(painter, area, shown->strokes);
        paintPointer(painter);
    }
    paintOver(painter);
}

void ChartView::paintPointer(QPainter& painter) const
{
    const std::optional<double> hover = hoverPixel();
    if (!hover)
        return;
    const QRectF area = plotArea();
    if (m_dragFrom && !m_isPanning) {
        QColor shade = theme::color(ColorRole::Accent);
        shade.setAlphaF(0.15F);
        painter.fillRect(QRectF(QPointF(*m_dragFrom, area.top()), QPointF(*hover, area.bottom())).normalized(), shade);
    }
    painter.fillRect(QRectF(std::round(*hover), area.top(), 1, area.height()), theme::color(ColorRole::BorderStrong));
}

void ChartView::paintDot(QPainter& painter, QPointF at, const QColor& color)
{
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(theme::color(ColorRole::Surface), 1.5));
    painter.setBrush(color);
    painter.drawEllipse(at, 4, 4);
}

double ChartView::inPlot(double pixel) const
{
    const QRectF area = plotArea();
    return std::clamp(pixel, area.left(), std::max(area.left(), area.right()));
}

void ChartView::zoomAround(double pixel, double factor)
{
    const QRectF area = plotArea();
    zoomTo(pixel + (area.left() - pixel) * factor, pixel + (area.right() - pixel) * factor);
}

void ChartView::panBy(double pixels)
{
    const QRectF area = plotArea();
    zoomTo(area.left() + pixels, area.right() + pixels);
}

void ChartView::mousePressEvent(QMouseEvent* event)
{
    if (event->button() == Qt::RightButton)
        return;
    m_dragFrom = inPlot(event->position().x());
    m_isPanning = event->button() == Qt::MiddleButton || event->modifiers().testFlag(Qt::ShiftModifier);
    hoverAt(m_dragFrom);
}

void ChartView::mouseMoveEvent(QMouseEvent* event)
{
    const double pixel = event->position().x();
    if (m_dragFrom && m_isPanning)
        panBy(*std::exchange(m_dragFrom, pixel) - pixel);
    hoverAt(inPlot(pixel));
}

void ChartView::mouseReleaseEvent(QMouseEvent* event)
{
    const double to = inPlot(event->position().x());
    const double from = std::exchange(m_dragFrom, std::nullopt).value_or(to);
    if (!m_isPanning && std::abs(from - to) > space::s)
        zoomTo(std::min(from, to), std::max(from, to));
    update();
}

void ChartView::wheelEvent(QWheelEvent* event)
{
    const QPoint turn = event->angleDelta();
    if (event->modifiers().testFlag(Qt::ControlModifier))
        zoomAround(event->position().x(), std::pow(0.8, turn.y() / 120.0));
    else if (isZoomed() && (event->modifiers().testFlag(Qt::ShiftModifier) || std::abs(turn.x()) > std::abs(turn.y())))
        panBy(-(turn.x() + turn.y()) / 3.0);
    else
        event->ignore();
}

void ChartView::keyPressEvent(QKeyEvent* event)
{
    const double centre = hoverPixel().value_or(plotArea().center().x());
    const int key = event->key();
    const bool isArrow = key == Qt::Key_Left || key == Qt::Key_Right;
    const double stride = (key == Qt::Key_Left ? -1 : 1) * plotArea().width() / 50;
    if (key == Qt::Key_Plus || key == Qt::Key_Equal)
        zoomAround(centre, 0.5);
    else if (key == Qt::Key_Minus)
        zoomAround(centre, 2);
    else if (isArrow && event->modifiers().testFlag(Qt::ShiftModifier))
        panBy(5 * stride);
    else if (isArrow)
        hoverAt(inPlot(centre + stride));
    else if (key == Qt::Key_0)
        resetZoom();
    else
        QWidget::keyPressEvent(event);
}

} // namespace ty::ui
