#pragma once

#include "models/client/session/JobWatch.h"
#include "models/viewmodels/Refresher.h"

namespace ty {

/// The followed job's metrics for a chosen stretch of time, kept up to date.
class MetricsFeed : public QObject {
    Q_OBJECT
public:
    /// The whole run; the last so much of it; or a fixed range.
    using Slice = std::variant<std::monostate, Duration, TimeRange>;

    explicit MetricsFeed(JobWatch& watch, QObject* parent = nullptr);

    void setSlice(const Slice& slice);
    /// Empty is all.
    void setTask(const QString& task);
    void setActive(bool active) { m_refresher.setActive(active); }

    /// From the first start to the end, or to the last moment at which the server was heard.
    TimeRange wholeRun() const;
    TimeRange range() const;
    bool isLoaded() const { return m_isLoaded; }
    QList<MetricSeries> series(Metric metric) const;
    /// The local hours in which the job ran, in order.
    QList<TimeRange> hoursRun() const;

signals:
    void changed();

private:
    void fetch(QObject* owner);

    JobWatch& m_watch;
    Refresher m_refresher;
    Slice m_slice;
    QString m_task;
    QList<MetricSeries> m_series;
    Time m_heardAt = now();
    bool m_isLoaded = false;
};

} // namespace ty
