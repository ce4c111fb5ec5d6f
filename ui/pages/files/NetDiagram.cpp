#include "ui/pages/files/NetDiagram.h"

#include "ui/theme/Theme.h"

#include <QPaintEvent>
#include <QPainter>
#include <QPainterPath>

namespace ty::ui {
namespace {

constexpr QSizeF layerBox(176, 42);
constexpr QSizeF layerPitch(192, 62);

Tone toneOfLayer(const QString& type)
{
    const auto isAny = [&type](const QStringList& parts) {
        return std::ranges::any_of(parts, [&type](const QString& part) {
            return QString(type).remove('_').contains(part, Qt::CaseInsensitive);
        });
    };
    if (isAny({"data", "input"}))
        return Tone{ColorRole::Success, ColorRole::SuccessSoft};
    if (isAny({"loss", "accuracy"}))
        return Tone{ColorRole::Warning, ColorRole::WarningSoft};
    if (isAny({"convolution", "innerproduct", "lstm", "embed"}))
        return Tone{ColorRole::Accent, ColorRole::AccentSoft};
    return Tone{};
}

} // namespace

void NetDiagram::setNet(const CaffeNet& net)
{
    m_net = net;
    QHash<int, int> inRow;
    QStringList names;
    m_offsets.clear();
    for (const CaffeNet::Layer& layer : net.layers) {
        m_offsets << inRow[layer.row]++;
        names << layer.name + " (" + layer.type + ')';
    }
    m_widestOffset = 0;
    for (qsizetype i = 0; i < m_offsets.size(); ++i) {
        m_offsets[i] -= (inRow[net.layers[i].row] - 1) / 2.0;
        m_widestOffset = std::max(m_widestOffset, m_offsets[i]);
    }
    setAccessibleDescription(names.join(", "));
    setMinimumSize(
        qRound((2 * m_widestOffset + 1) * layerPitch.width()) + 80,
        std::min(qRound(static_cast<double>(inRow.size()) * layerPitch.height()) + space::s, QWIDGETSIZE_MAX));
    update();
}

QRectF NetDiagram::boxOf(qsizetype layer) const
{
    const double left = width() / 2.0 + m_offsets[layer] * layerPitch.width() - layerBox.width() / 2;
    return {QPointF(std::round(left) + 0.5, space::m + 0.5 + m_net.layers[layer].row * layerPitch.height()), layerBox};
}

/// An edge that skips rows goes around their boxes.
void NetDiagram::paintEdge(QPainter& painter, qsizetype from, qsizetype to) const
{
    const QPointF start(boxOf(from).center().x(), boxOf(from).bottom());
    const QPointF end(boxOf(to).center().x(), boxOf(to).top());
    const QPointF bend(0, 10);
    QPainterPath path(start);
    if (m_net.layers[to].row - m_net.layers[from].row > 1) {
        double reach = 0;
        for (qsizetype i = 0; i < m_offsets.size(); ++i) {
            if (m_net.layers[i].row > m_net.layers[from].row && m_net.layers[i].row < m_net.layers[to].row)
                reach = std::max(reach, m_offsets[i]);
        }
        const double side = width() / 2.0 + (m_offsets[from] < 0 ? -1 : 1) * (reach + 0.58) * layerPitch.width();
        path.cubicTo(start + bend, {side, start.y() + 6}, {side, start.y() + 24});
        path.lineTo(side, end.y() - 24);
        path.cubicTo({side, end.y() - 6}, end - bend, end);
    } else {
        path.cubicTo(start + bend, end - bend, end);
    }
    painter.strokePath(path, QPen(theme::color(ColorRole::Disabled), 1.2));
}

void NetDiagram::paintEvent(QPaintEvent* event)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    for (qsizetype i = 0; i < m_offsets.size(); ++i) {
        for (const qsizetype input : m_net.layers[i].inputs) {
            if (boxOf(input).bottom() <= event->rect().bottom() && boxOf(i).top() >= event->rect().top())
                paintEdge(painter, input, i);
        }
    }
    for (qsizetype i = 0; i < m_offsets.size(); ++i) {
        const CaffeNet::Layer& layer = m_net.layers[i];
        if (!boxOf(i).intersects(event->rect()))
            continue;
        const Tone tone = toneOfLayer(layer.type);
        painter.setPen(theme::color(tone.strong));
        painter.setBrush(theme::color(tone.soft));
        painter.drawRoundedRect(boxOf(i), 6, 6);
        const auto write = [&](const QString& text, Type type, ColorRole colorRole, int top) {
            painter.setFont(theme::font(type));
            painter.setPen(theme::color(colorRole));
            painter.drawText(
                boxOf(i).adjusted(0, top, 0, 0), Qt::AlignHCenter | Qt::TextSingleLine,
                painter.fontMetrics().elidedText(text, Qt::ElideMiddle, qRound(layerBox.width()) - space::m));
        };
        write(layer.name, Type::Strong, ColorRole::Text, 4);
        write(layer.type + (layer.detail.isEmpty() ? "" : " · " + layer.detail), Type::Caption, ColorRole::Muted, 22);
    }
}

} // namespace ty::ui
