#pragma once

#include "models/client/session/JobWatch.h"

#include <QAbstractTableModel>

namespace ty {

/// A stretch of time that a job spent in one status. The last one of an unfinished job has no end.
struct StatusSpan {
    JobStatus status = JobStatus::Queued;
    Time from;
    std::optional<Time> to;
    QString reason;
};

/// The followed job's events, newest first, narrowed by a filter.
class EventListModel : public QAbstractTableModel {
    Q_OBJECT
public:
    enum Column { When, Kind, Message, AttemptNumber, Line, ColumnCount };
    enum class Show { All, Statuses, Errors };

    explicit EventListModel(JobWatch& watch, QObject* parent = nullptr);

    void setFilter(Show show, const QString& query);
    const JobEvent& at(int row) const { return m_shown.at(row); }
    bool isLoaded() const { return !m_events.isEmpty(); }
    QList<StatusSpan> spans() const;

    int rowCount(const QModelIndex& parent = {}) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(m_shown.size());
    }
    int columnCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : ColumnCount; }
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

signals:
    void changed();

private:
    void rebuild();

    QList<JobEvent> m_events;
    QList<JobEvent> m_shown;
    Show m_show = Show::All;
    QString m_query;
    LatestCall m_load;
};

} // namespace ty
