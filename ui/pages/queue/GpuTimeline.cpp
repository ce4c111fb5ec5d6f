#include "ui/pages/queue/GpuTimeline.h"

#include "ui/widgets/Labels.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace ty::ui {
namespace {

constexpr int laneLabelWidth = 56;
constexpr int axisHeight = 20;
constexpr qsizetype mostPlainLanes = 8;

/// The shortest that shows every expected start, and every end of a running job.
Duration spanFor(const Queue& queue)
{
    Time last = queue.at;
    for (const Booking& booking : queue.timeline)
        last = std::max(last, booking.status == JobStatus::Queued ? booking.from : booking.to.value_or(last));
    for (const Duration span : std::array<Duration, 6>{20min, 1h, 2h, 4h, 12h, 24h}) {
        if ((last - queue.at) * 1.1 <= span)
            return span;
    }
    return 48h;
}

Tone toneOfBooking(const Booking& booking)
{
    if (booking.id.isEmpty())
        return {};
    if (booking.status != JobStatus::Queued)
        return theme::toneOf(JobStatus::Running);
    return theme::toneOf(booking.urgent ? JobStatus::Failed : JobStatus::Queued);
}

QString tipOfBooking(const Booking& booking)
{
    if (booking.id.isEmpty())
        return booking.name;
    QString from;
    if (booking.status != JobStatus::Queued)
        from = GpuTimeline::tr("%1 since %2").arg(label(booking.status), formatMoment(booking.from));
    else if (booking.urgent)
        from = GpuTimeline::tr("Urgent, expected at %1").arg(formatMoment(booking.from));
    else
        from = GpuTimeline::tr("Expected at %1").arg(formatMoment(booking.from));
    return booking.name + '\n' + from + '\n'
           + (booking.to ? GpuTimeline::tr("Until about %1").arg(formatMoment(*booking.to))
                         : GpuTimeline::tr("Its end is unknown. A time limit would tell."));
}

} // namespace

GpuTimeline::GpuTimeline()
{
    setAccessibleName(tr("Timeline"));
    setFont(theme::font(Type::Caption));
    setQueue({});
}

void GpuTimeline::setQueue(const Queue& queue)
{
    m_at = queue.at == Time() ? now() : queue.at; // None has been loaded.
    m_span = spanFor(queue);
    m_hasGpus = !queue.machine.gpus.isEmpty();
    layOutBars(queue);
    m_laneHeight = m_lanes.size() > 5 ? 17 : 24; // So that eight fit a low window.
    QStringList spoken;
    for (const Bar& bar : std::as_const(m_bars))
        spoken << (m_lanes[bar.lane] + ' ' + bar.booking.name).trimmed();
    setAccessibleDescription(spoken.join(", "));
    setFixedHeight(static_cast<int>(std::max<qsizetype>(m_lanes.size(), 1)) * m_laneHeight + axisHeight);
    update();
}

void GpuTimeline::layOutBars(const Queue& queue)
{
    m_lanes.clear();
    m_bars.clear();
    for (const Gpu& gpu : queue.machine.gpus) {
        if (!gpu.isOffered())
            m_bars << Bar{m_lanes.size(),
                          {.name = gpu.mode == GpuMode::Withdrawn
                                       ? tr("Withdrawn")
                                       : tr("%1, outside Trainyard").arg(gpu.outsidersText())}};
        for (const Booking& booking : queue.timeline) {
            if (booking.gpus.contains(gpu.index))
                m_bars << Bar{m_lanes.size(), booking};
        }
        m_lanes << tr("GPU %1").arg(gpu.index);
    }
    QList<Booking> plain = m_hasGpus ? QList<Booking>() : queue.timeline;
    std::ranges::stable_sort(plain, {}, &Booking::from);
    QList<Time> freeFrom;
    for (const Booking& booking : std::as_const(plain)) {
        const qsizetype lane =
            std::ranges::find_if(freeFrom, [&booking](Time time) { return time <= booking.from; }) - freeFrom.begin();
        if (lane == mostPlainLanes)
            continue;
        freeFrom.resize(std::max(freeFrom.size(), lane + 1));
        freeFrom[lane] = booking.to.value_or(Time::max());
        m_lanes.resize(freeFrom.size());
        m_bars << Bar{lane, booking};
    }
}

void GpuTimeline::setHighlighted(const QString& id)
{
    m_highlighted = id;
    update();
}

QString GpuTimeline::title() const
{
    QString span;
    if (m_span < 1h)
        span = tr("%1 minutes").arg(m_span / 1min);
    else if (m_span == 1h)
        span = tr("hour");
    else
        span = tr("%1 hours").arg(m_span / 1h);
    return (m_hasGpus ? tr("GPUs over the next %1") : tr("Jobs over the next %1")).arg(span);
}

double GpuTimeline::xOf(Time time) const
{
    const int left = m_hasGpus ? laneLabelWidth : 0;
    const double part = static_cast<double>((std::clamp(time, m_at, m_at + m_span) - m_at).count())
                        / static_cast<double>(m_span.count());
    return left + part * (width() - left);
}

QRectF GpuTimeline::boxOf(const Bar& bar) const
{
    const double left = xOf(bar.booking.from);
    return {left, static_cast<double>(bar.lane * m_laneHeight),
            std::max(2.0, xOf(bar.booking.to.value_or(Time::max())) - left - 2), m_laneHeight - 2.0};
}

const GpuTimeline::Bar* GpuTimeline::barAt(QPoint point) const
{
    const auto found =
        std::find_if(m_bars.rbegin(), m_bars.rend(), [&](const Bar& bar) { return boxOf(bar).contains(point); });
    return found == m_bars.rend() ? nullptr : &*found;
}

bool GpuTimeline::event(QEvent* event)
{
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const Bar* bar = barAt(help->pos());
    QToolTip::showText(help->globalPos(), plainTip(bar ? tipOfBooking(bar->booking) : QString()), this);
    return true;
}

void GpuTimeline::mouseReleaseEvent(QMouseEvent* event)
{
    if (const Bar* bar = barAt(event->pos()); bar && !bar->booking.id.isEmpty() && event->button() == Qt::LeftButton)
        emit jobClicked(bar->booking.id);
}

void GpuTimeline::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    for (int lane = 0; lane < std::max<qsizetype>(m_lanes.size(), 1); ++lane) {
        painter.setPen(theme::color(ColorRole::Muted));
        painter.drawText(QRect(0, lane * m_laneHeight, laneLabelWidth, m_laneHeight - 2), Qt::AlignVCenter,
                         m_lanes.value(lane));
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme::color(ColorRole::Sunken));
        painter.drawRoundedRect(boxOf({lane}), 4, 4);
    }
    for (const Bar& bar : std::as_const(m_bars)) {
        if (bar.booking.from < m_at + m_span)
            paintBar(painter, bar);
    }
    paintAxis(painter);
}

void GpuTimeline::paintBar(QPainter& painter, const Bar& bar) const
{
    const Booking& booking = bar.booking;
    const QRectF box = boxOf(bar);
    const Tone tone = toneOfBooking(booking);
    QLinearGradient fill(box.topLeft(), box.topRight());
    fill.setColorAt(0.4, theme::color(tone.soft));
    fill.setColorAt(1, theme::color(booking.to || booking.id.isEmpty() ? tone.soft : ColorRole::Sunken));
    painter.setBrush(fill);
    painter.setPen(!booking.id.isEmpty() && booking.id == m_highlighted ? QPen(theme::color(tone.strong))
                                                                        : QPen(Qt::NoPen));
    painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);
    const QRectF text = box.adjusted(space::s, 0, -space::xs, 0);
    const QString name = booking.to || booking.id.isEmpty() ? booking.name : tr("%1 · end unknown").arg(booking.name);
    painter.setPen(theme::color(tone.strong));
    painter.drawText(text, Qt::AlignVCenter | Qt::TextSingleLine,
                     fontMetrics().elidedText(name, Qt::ElideRight, qRound(text.width())));
}

/// At round times of the local clock.
void GpuTimeline::paintAxis(QPainter& painter) const
{
    const Duration step = m_span / 4;
    const Duration offset = std::chrono::seconds(toLocal(m_at).offsetFromUtc());
    const auto mark = [&](Time time, const QString& text) {
        painter.fillRect(QRectF(xOf(time), height() - axisHeight + 4, 1, axisHeight - 8),
                         theme::color(ColorRole::BorderStrong));
        painter.drawText(QRectF(xOf(time) + 5, height() - axisHeight, 120, axisHeight), Qt::AlignVCenter, text);
    };
    painter.setPen(theme::color(ColorRole::Muted));
    mark(m_at, tr("Now"));
    for (Time time = m_at - (m_at.time_since_epoch() + offset) % step + step; time < m_at + m_span; time += step) {
        if (const QString text = formatMoment(time, m_at);
            xOf(time) > xOf(m_at) + 40 && xOf(time) + 5 + fontMetrics().horizontalAdvance(text) < width())
            mark(time, text);
    }
}

} // namespace ty::ui
