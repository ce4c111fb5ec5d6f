#pragma once

#include "models/viewmodels/jobs/EventListModel.h"

#include <QWidget>

namespace ty::ui {

/// A job's status over time, as a band. Widths follow the time, but no status is too narrow to see.
class StatusTimeline : public QWidget {
    Q_OBJECT
public:
    StatusTimeline();
    /// An open span runs until `clock`.
    void setSpans(const QList<StatusSpan>& spans, Time clock);
    const QList<StatusSpan>& spans() const { return m_spans; }

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    Duration lengthOf(const StatusSpan& span) const;
    QList<QRectF> boxes() const;
    void paintBox(QPainter& painter, const StatusSpan& span, const QRectF& box) const;

    QList<StatusSpan> m_spans;
    Time m_clock;
};

} // namespace ty::ui
