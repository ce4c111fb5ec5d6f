#pragma once

#include "models/domain/queue/Queue.h"

#include <QWidget>

namespace ty::ui {

/// Which job has each GPU from now on, as far as that can be foreseen. Without GPUs, the jobs lie side by side.
class GpuTimeline : public QWidget {
    Q_OBJECT

public:
    GpuTimeline();

    void setQueue(const Queue& queue);
    void setHighlighted(const QString& id);
    QString title() const;

signals:
    void jobClicked(const QString& id);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    struct Bar {
        qsizetype lane = 0;
        Booking booking; ///< Without an id for a GPU that is not on offer.
    };

    void layOutBars(const Queue& queue);
    QRectF boxOf(const Bar& bar) const;
    double xOf(Time time) const;
    const Bar* barAt(QPoint point) const;
    void paintAxis(QPainter& painter) const;
    void paintBar(QPainter& painter, const Bar& bar) const;

    QStringList m_lanes;
    QList<Bar> m_bars;
    bool m_hasGpus = true;
    int m_laneHeight = 24;
    Time m_at;
    Duration m_span = std::chrono::hours(2);
    QString m_highlighted;
};

} // namespace ty::ui
