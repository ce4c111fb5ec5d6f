#pragma once

#include "app/server/access/Caller.h"
#include "app/server/storage/Database.h"
#include "models/domain/job/JobBatch.h"

#include <QMap>
#include <QSet>

namespace ty::server {

/// A batch with its sweeps resolved into jobs. This is all that is needed to carry it out.
struct BatchPlan {
    QString id;
    JobBatch batch; ///< Its `jobs` are in the order in which they are changed.
    Caller caller;
    QSet<QString> onlyListed;            ///< Jobs of a sweep that the result has, and that are not changed one by one.
    QMap<QString, QString> sweepsToStop; ///< Their names, by their ids.
    QMap<QString, QString> newSweeps;    ///< For Run again: their ids, by those of the originals.
};

/// A batch commits in slices, so that other requests get their turn. Its plan and its progress are stored with the
/// slices. A batch that has begun is therefore finished, by the next server if need be.
class BatchJournal {
public:
    explicit BatchJournal(Database& database) : m_database(database) {}

    void begin(const BatchPlan& plan);
    void advance(const QString& id, qsizetype jobsDone);
    void end(const QString& id);
    /// Oldest first, each with only the jobs that it has not reached.
    QList<BatchPlan> unfinished() const;

private:
    Database& m_database;
};

} // namespace ty::server
