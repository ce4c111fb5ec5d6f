#include "ui/pages/details/StatusTimeline.h"

#include "ui/theme/Icons.h"
#include "ui/widgets/Labels.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace ty::ui {
namespace {

constexpr int bandHeight = 26;

} // namespace

StatusTimeline::StatusTimeline()
{
    setAccessibleName(tr("Status over time"));
    setFont(theme::font(Type::Caption));
    setFixedHeight(bandHeight + space::xl);
}

void StatusTimeline::setSpans(const QList<StatusSpan>& spans, Time clock)
{
    m_spans = spans;
    m_clock = clock;
    update();
}

Duration StatusTimeline::lengthOf(const StatusSpan& span) const
{
    return std::max(span.to.value_or(m_clock) - span.from, Duration(0));
}

QList<QRectF> StatusTimeline::boxes() const
{
    // The time between two attempts may be days, and is left out.
    const auto weight = [this](const StatusSpan& span) {
        return hasEnded(span.status) ? 0.0 : static_cast<double>(lengthOf(span).count()) + 1;
    };
    const auto wanted = [this](const StatusSpan& span) {
        return fontMetrics().horizontalAdvance(label(span.status)) + 36.0;
    };
    double weights = 0;
    double labelled = 0;
    for (const StatusSpan& span : m_spans) {
        weights += weight(span);
        labelled += wanted(span);
    }
    const double squeeze = std::min(1.0, 0.6 * width() / std::max(1.0, labelled));
    QList<QRectF> boxes;
    for (double left = 0; const StatusSpan& span : m_spans) {
        const double boxWidth =
            wanted(span) * squeeze + (width() + 2 - labelled * squeeze) * weight(span) / std::max(1.0, weights);
        boxes << QRectF(left, 0, std::max(1.0, boxWidth - 2), bandHeight);
        left += boxWidth;
    }
    return boxes;
}

void StatusTimeline::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const QList<QRectF> places = boxes();
    const bool spansDays =
        !m_spans.isEmpty() && toLocal(m_spans.first().from).date() != toLocal(m_spans.last().from).date();
    QString lastTime;
    double freeFrom = 0;
    for (qsizetype i = 0; i < places.size(); ++i) {
        paintBox(painter, m_spans[i], places[i]);
        const QString time = QLocale().toString(toLocal(m_spans[i].from), spansDays ? "d MMM HH:mm" : "HH:mm:ss");
        const double timeWidth = fontMetrics().horizontalAdvance(time) + 2;
        const double left = std::min(places[i].left(), width() - timeWidth);
        if (left < freeFrom || std::exchange(lastTime, time) == time)
            continue;
        painter.setPen(theme::color(ColorRole::Muted));
        painter.drawText(QRectF(left, bandHeight + 2, timeWidth, space::l), Qt::AlignVCenter, time);
        freeFrom = left + timeWidth + space::s;
    }
}

void StatusTimeline::paintBox(QPainter& painter, const StatusSpan& span, const QRectF& box) const
{
    const Tone tone = theme::toneOf(span.status);
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme::color(tone.soft));
    painter.drawRoundedRect(box, 5, 5);
    painter.setPen(theme::color(tone.strong));
    const QRectF inside = box.adjusted(24, 0, -space::xs, 0);
    const QString word = label(span.status);
    int iconLeft = static_cast<int>(box.center().x()) - 6;
    for (const QString& text : {hasEnded(span.status) ? word : word + ' ' + formatDuration(lengthOf(span)), word}) {
        if (fontMetrics().horizontalAdvance(text) <= inside.width()) {
            painter.drawText(inside, Qt::AlignVCenter, text);
            iconLeft = static_cast<int>(box.left()) + space::s;
            break;
        }
    }
    if (box.width() >= 14)
        icon(iconNameOf(span.status), tone.strong).paint(&painter, {iconLeft, 7, 12, 12});
}

bool StatusTimeline::event(QEvent* event)
{
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const QList<QRectF> places = boxes();
    for (qsizetype i = 0; i < places.size(); ++i) {
        if (!places[i].contains(help->pos()))
            continue;
        const StatusSpan& span = m_spans[i];
        const QString since = QLocale().toString(toLocal(span.from), "d MMM HH:mm:ss");
        const QString heading =
            hasEnded(span.status)
                ? tr("%1 at %2").arg(label(span.status), since)
                : tr("%1 from %2, for %3").arg(label(span.status), since, formatDuration(lengthOf(span)));
        QToolTip::showText(help->globalPos(), plainTip(heading + '\n' + span.reason), this, places[i].toRect());
    }
    return true;
}

} // namespace ty::ui
