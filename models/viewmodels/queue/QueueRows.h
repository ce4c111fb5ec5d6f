#pragma once

#include "models/domain/queue/Queue.h"
#include "models/viewmodels/TextTable.h"

namespace ty {

/// The queue as one table: a heading and the urgent jobs, then a heading and the rest. Slurm's has no such parts.
class QueueRows : public TextTable {
public:
    enum Column { Place, Name, SlurmId, Partition, Project, Member, Needs, Limit, Waited, Why, Start };

    explicit QueueRows(QObject* parent);

    void setQueue(const Queue& queue);
    /// Null for a heading.
    const QueueEntry* entryAt(int row) const;
    /// What a move calls the job: its id, or else Slurm's. Empty for one that the reader may know nothing of.
    static QString handleOf(const QueueEntry& entry) { return entry.isForeign() ? entry.schedulerId : entry.id; }
    int rowOf(const QString& handle) const;
    bool liesAmongUrgent(int gap) const { return gap <= m_normalHeading; }
    /// What it means to drop a job above the row `gap`. Nothing if that part of the queue is empty.
    std::optional<QueueMove> moveInto(int gap) const;

private:
    QList<std::optional<QueueEntry>> m_entries;
    int m_normalHeading = 0;
};

} // namespace ty
