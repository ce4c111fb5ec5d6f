#include "models/viewmodels/jobs/EventListModel.h"

#include "models/core/Text.h"

#include <QLocale>

namespace ty {
namespace {

QString kindText(const JobEvent& event)
{
    if (event.kind != EventKind::Log && !event.status)
        return std::array{EventListModel::tr("Note"), EventListModel::tr("Warning"), EventListModel::tr("Error")}.at(
            static_cast<size_t>(event.level));
    return event.status ? label(*event.status) : EventListModel::tr("Log error");
}

} // namespace

EventListModel::EventListModel(JobWatch& watch, QObject* parent) : QAbstractTableModel(parent)
{
    connect(&watch, &JobWatch::switched, this, [this] {
        m_load.abandon();
        m_events.clear();
        rebuild();
    });
    connect(&watch, &JobWatch::eventsChanged, this, [this, &watch] {
        const bool isDistributed = watch.job() && watch.job()->spec.isDistributed();
        watch.server()
            .api()
            .events(watch.id())
            .then(m_load.next(), [this, isDistributed](const Result<Page<JobEvent>>& page) {
                if (!page)
                    return;
                QList<JobEvent> events = page->items;
                for (JobEvent& event : events) {
                    if (isDistributed && !event.task.isEmpty())
                        event.message.prepend(event.task + ": ");
                }
                if (std::exchange(m_events, events) != events)
                    rebuild();
            });
    });
}

void EventListModel::setFilter(Show show, const QString& query)
{
    m_show = show;
    m_query = query;
    rebuild();
}

void EventListModel::rebuild()
{
    QList<JobEvent> shown;
    std::copy_if(m_events.crbegin(), m_events.crend(), std::back_inserter(shown), [this](const JobEvent& event) {
        const bool isOfKind =
            m_show == Show::All
            || (m_show == Show::Statuses ? event.kind == EventKind::Status : event.level != EventLevel::Info);
        return isOfKind && matchesWords(kindText(event) + ' ' + event.message, m_query);
    });
    // New events come in at the top, and must not cost the reader their place.
    if (const qsizetype added = shown.size() - m_shown.size(); added > 0 && shown.sliced(added) == m_shown) {
        beginInsertRows({}, 0, static_cast<int>(added) - 1);
        m_shown = shown;
        endInsertRows();
    } else if (shown != m_shown) {
        beginResetModel();
        m_shown = shown;
        endResetModel();
    }
    emit changed();
}

QList<StatusSpan> EventListModel::spans() const
{
    QList<StatusSpan> spans;
    for (JobEvent event : m_events) {
        // An attempt that was restarted or retried has failed too.
        if (event.kind == EventKind::Status && event.level == EventLevel::Error)
            event.status = JobStatus::Failed;
        if (!event.status)
            continue;
        if (!spans.isEmpty() && spans.last().status == event.status) {
            spans.last().reason = event.message;
            continue;
        }
        if (!spans.isEmpty())
            spans.last().to = event.time;
        spans << StatusSpan{*event.status, event.time, {}, event.message};
    }
    if (!spans.isEmpty() && hasEnded(spans.last().status))
        spans.last().to = spans.last().from;
    return spans;
}

QVariant EventListModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid() || role != Qt::DisplayRole)
        return {};
    const JobEvent& event = at(index.row());
    switch (index.column()) {
    case When:
        return QLocale().toString(toLocal(event.time), "d MMM HH:mm:ss");
    case Kind:
        return kindText(event);
    case Message:
        return event.message;
    case AttemptNumber:
        return QString::number(event.attempt);
    default:
        return event.line ? tr("Line %L1").arg(*event.line) : QString();
    }
}

QVariant EventListModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    static const QStringList titles{tr("Time"), tr("Event"), tr("Message"), tr("Attempt"), tr("In the log")};
    return orientation == Qt::Horizontal && role == Qt::DisplayRole ? titles.value(section) : QVariant();
}

} // namespace ty
