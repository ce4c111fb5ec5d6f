#include "models/viewmodels/queue/QueueRows.h"

#include "models/core/Text.h"

namespace ty {

QueueRows::QueueRows(QObject* parent)
    : TextTable({"#", Tr::tr("Name"), Tr::tr("Slurm job"), Tr::tr("Partition"), Tr::tr("Project"), Tr::tr("Member"),
                 Tr::tr("Needs"), Tr::tr("Time limit"), Tr::tr("Waited"), Tr::tr("Why it waits"),
                 Tr::tr("Expected start")},
                parent)
{
}

void QueueRows::setQueue(const Queue& queue)
{
    QStringList keys;
    QList<QStringList> rows;
    m_entries.clear();
    const auto addHeading = [&](const QString& key, const QString& text) {
        keys << key;
        rows << QStringList{{}, text};
        m_entries << std::nullopt;
    };
    const auto addEntry = [&](const QueueEntry& entry) {
        keys << (handleOf(entry).isEmpty() ? '#' + QString::number(entry.place) : handleOf(entry));
        rows << QStringList{QString::number(entry.place),
                            entry.urgent && queue.capabilities().ownsQueue ? Tr::tr("%1 (urgent)").arg(entry.name)
                                                                           : entry.name,
                            entry.schedulerId,
                            entry.partition,
                            entry.project,
                            entry.owner,
                            describeResources(entry.resources, entry.gpuType),
                            entry.timeLimit ? formatDuration(*entry.timeLimit) : "–",
                            formatMinutes(queue.at - entry.queuedAt),
                            entry.reason.text,
                            entry.startText(queue.at)};
        if (entry.isForeign() && entry.owner.isEmpty())
            rows.last().resize(Needs + 1);
        m_entries << entry;
    };
    const bool isClustersOwn = queue.capabilities().ownsQueue;
    if (isClustersOwn)
        std::ranges::for_each(queue.items, addEntry);
    for (const bool isUrgent : queue.items.isEmpty() || isClustersOwn ? QList<bool>() : QList{true, false}) {
        m_normalHeading = static_cast<int>(rows.size());
        const int count = isUrgent ? queue.urgentJobs : queue.machine.waitingJobs - queue.urgentJobs;
        addHeading(isUrgent ? "urgent" : "normal", (isUrgent ? Tr::tr("Urgent") : Tr::tr("Normal")) + " · "
                                                       + (count > 0 ? QLocale().toString(count) : Tr::tr("none")));
        for (const QueueEntry& entry : queue.items) {
            if (entry.urgent == isUrgent)
                addEntry(entry);
        }
    }
    if (const qsizetype more = queue.machine.waitingJobs - queue.items.size(); more > 0)
        addHeading("more", Tr::tr("And %L1 more").arg(more));
    setRows(keys, rows);
}

const QueueEntry* QueueRows::entryAt(int row) const
{
    const std::optional<QueueEntry>* entry = row >= 0 && row < m_entries.size() ? &m_entries[row] : nullptr;
    return entry && entry->has_value() ? &**entry : nullptr;
}

int QueueRows::rowOf(const QString& handle) const
{
    const auto found = std::ranges::find_if(m_entries, [&handle](const std::optional<QueueEntry>& entry) {
        return entry && !handle.isEmpty() && handleOf(*entry) == handle;
    });
    return found == m_entries.end() ? -1 : static_cast<int>(found - m_entries.begin());
}

std::optional<QueueMove> QueueRows::moveInto(int gap) const
{
    if (const QueueEntry* below = entryAt(gap))
        return QueueMove{.before = handleOf(*below)};
    if (const QueueEntry* above = entryAt(gap - 1))
        return QueueMove{.after = handleOf(*above)};
    return std::nullopt;
}

} // namespace ty
