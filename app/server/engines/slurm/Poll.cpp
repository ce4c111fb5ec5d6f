#include "app/server/engines/slurm/Poll.h"

#include "app/server/engines/remote/TaskMirror.h"
#include "app/server/jobs/lifecycle/ClusterJobs.h"
#include "app/server/engines/slurm/SlurmEngine.h"
#include "models/core/Text.h"

namespace ty::server {
namespace {

class RoundMaker {
public:
    RoundMaker(Round& round, const ClusterAccount& account, const JobFiles& files)
        : m_round(round), m_account(account), m_files(files)
    {
    }

    void run()
    {
        if (m_round.queries)
            query();
        for (Sighting& sighting : m_round.sightings) {
            const bool waits = !sighting.isForgotten && (!sighting.record || sighting.record->isPending());
            if (!waits || sighting.job.status() != JobStatus::Queued)
                m_active << &sighting;
        }
        cancelWaitingFirst();
        m_round.wasCutOff = (m_round.queries && !m_round.query.wasReached) || !readRecords()
                            || !mirror(&RoundMaker::logsOf) || !mirror(&RoundMaker::allEventFilesOf);
        if (!m_round.wasCutOff)
            cancel();
    }

private:
    TaskKey keyOf(const Sighting& sighting, const Task& task) const
    {
        return {sighting.job.id, sighting.job.current().number, task.name};
    }

    void query()
    {
        m_round.query = m_account.execute(slurm::ownJobsCommand());
        if (!m_round.query.isSuccess())
            return;
        m_round.records = slurm::parseJobs(m_round.query.output);
        QMultiHash<QString, const slurm::Record*> known;
        for (const slurm::Record& record : std::as_const(m_round.records))
            known.insert(slurm::isTag(record.comment) ? record.comment : identityOf(record), &record);
        for (Sighting& sighting : m_round.sightings)
            match(sighting,
                  known.values(sighting.job.external ? sighting.external.key.section(' ', -1)
                                                     : slurm::tagOf(sighting.job.id, sighting.job.firstOfRestarts())));
        for (const ClusterRemoval& removal : std::as_const(m_round.removals)) {
            const qsizetype before = m_unwanted.size();
            for (const slurm::Record& record : std::as_const(m_round.records)) {
                if (record.comment.section(':', 1, 1) == removal.job && !record.isOver())
                    m_unwanted << record.id;
            }
            if (m_unwanted.size() == before)
                m_round.removable << removal;
        }
    }

    void match(Sighting& sighting, QList<const slurm::Record*> candidates)
    {
        const Job& job = sighting.job;
        const QString id = job.current().schedulerId;
        // A site's filter may rewrite the comment.
        for (const slurm::Record& record :
             candidates.isEmpty() && !job.external ? m_round.records : QList<slurm::Record>()) {
            if (record.id == id && record.workFolder == batchFolderOf(job))
                candidates << &record;
        }
        std::ranges::sort(candidates, {}, [&id](const slurm::Record* record) {
            return std::pair(record->id != id, record->submittedAt);
        });
        for (const slurm::Record* twin : candidates.mid(1)) {
            if (twin->isPending() && !job.external)
                m_unwanted << twin->id;
        }
        const bool wasForgotten = std::exchange(sighting.isForgotten, candidates.isEmpty());
        if (!candidates.isEmpty())
            sighting.record = *candidates.first();
        else if (!wasForgotten && !(sighting.record && sighting.record->isOver()))
            sighting.record =
                id.isEmpty() || id.contains('[')
                    ? std::nullopt
                    : slurm::parseAccounting(
                          m_account.execute(slurm::accountingCommand(id), std::chrono::seconds(15)).output);
    }

    bool readRecords()
    {
        QList<FilePart> parts;
        for (const Sighting* sighting : std::as_const(m_active)) {
            if (sighting->job.external)
                continue;
            const run::BatchFolder batch{batchFolderOf(sighting->job).toStdString()};
            parts << FilePart{batch.id(), 0, 64} << FilePart{batch.output(), -16 * KiB};
            for (const Task& task : sighting->job.current().tasks)
                parts << recordPartsOf(m_files.runFolderAtWork(sighting->job, keyOf(*sighting, task)));
        }
        const std::optional<QList<FileContent>> contents = readParts(m_account, parts);
        if (!contents)
            return false;
        for (qsizetype at = 0; Sighting * sighting : std::as_const(m_active)) {
            sighting->wasRead = true;
            if (sighting->job.external)
                continue;
            sighting->claimedBy = fromUtf8(contents->at(at).bytes).trimmed();
            sighting->claimedAt = contents->at(at).modified;
            sighting->output = fromUtf8(contents->at(at + 1).bytes);
            sighting->lastSignOfLife = std::max(sighting->claimedAt, contents->at(at + 1).modified);
            at += 2;
            for (const Task& task : sighting->job.current().tasks) {
                const QList<FileContent> files = contents->sliced(std::exchange(at, at + RecordFiles), RecordFiles);
                sighting->reports << reportFrom(keyOf(*sighting, task), files);
                sighting->hasRunner << files[ClaimFile].exists();
                deliverOrders(sighting->job, m_files.runFolderAtWork(sighting->job, keyOf(*sighting, task)), files,
                              m_account);
            }
            // They are left if the script never ran.
            if (sighting->isOver() && sighting->claimedBy.isEmpty() && !sighting->job.current().schedulerId.isEmpty())
                m_account.remove(fromUtf8(run::BatchFolder{batchFolderOf(sighting->job).toStdString()}.secrets()));
        }
        return true;
    }

    QList<MirroredFile> logsOf(const Sighting& sighting) const
    {
        using enum MirroredFile::Kind;
        QList<MirroredFile> files;
        for (qsizetype i = 0; const Task& task : sighting.job.current().tasks) {
            const TaskFolder here = m_files.runFolder(keyOf(sighting, task));
            const std::string output = sighting.external.output.toStdString();
            const std::string errors = sighting.external.errors.toStdString();
            if (sighting.job.external && !sighting.job.current().startedAt
                && (!sighting.record || sighting.record->nodes.isEmpty()))
                continue; // The file may be an earlier job's.
            if (sighting.job.external && (errors.empty() || errors == output))
                files << MirroredFile{output, here.log(), here.owner, Log};
            else if (sighting.job.external)
                files << MirroredFile{output, here.path + "/stdout", here.owner, Log, here.log()}
                      << MirroredFile{errors, here.path + "/stderr", here.owner, Log, here.log()};
            else if (sighting.hasRunner[i])
                files << logFilesOf(sighting.job, keyOf(sighting, task), m_files);
            else if (i == 0 && sighting.isOver() && !sighting.hasRunner.contains(true)
                     && sighting.record.value_or(slurm::Record{}).state != "COMPLETED")
                files << MirroredFile{run::BatchFolder{batchFolderOf(sighting.job).toStdString()}.output(), here.log(),
                                      here.owner, Log};
            ++i;
        }
        return files;
    }

    /// Several tasks may name the same.
    QList<MirroredFile> allEventFilesOf(const Sighting& sighting) const
    {
        QList<MirroredFile> files;
        for (const Task& task : sighting.job.current().tasks) {
            std::ranges::copy_if(eventFilesOf(sighting.job, keyOf(sighting, task), m_files), std::back_inserter(files),
                                 [&files](const MirroredFile& file) {
                                     return std::ranges::count(files, file.remote, &MirroredFile::remote) == 0;
                                 });
        }
        return files;
    }

    bool mirror(QList<MirroredFile> (RoundMaker::*filesOf)(const Sighting&) const)
    {
        QList<MirroredFile> files;
        QList<Sighting*> owners;
        for (Sighting* sighting : std::as_const(m_active)) {
            files << (this->*filesOf)(*sighting);
            owners.resize(files.size(), sighting);
        }
        const std::optional<QList<MirrorProgress>> progress = catchUp(m_account, files);
        for (qsizetype i = 0; progress && i < files.size(); ++i) {
            owners[i]->grew |= progress->at(i).grew;
            owners[i]->isCaughtUp &= progress->at(i).isWhole;
            owners[i]->lastSignOfLife = std::max(owners[i]->lastSignOfLife, progress->at(i).modified);
        }
        return progress.has_value();
    }

    /// When many jobs are stopped together, Slurm must not start the waiting ones on the nodes that the others free.
    void cancelWaitingFirst()
    {
        QStringList waiting;
        bool freesNodes = false;
        for (const Sighting* sighting : std::as_const(m_active)) {
            const Attempt& attempt = sighting->job.current();
            if (attempt.status != JobStatus::Stopping || sighting->isOver())
                continue;
            freesNodes |= attempt.startedAt.has_value();
            if (!attempt.startedAt && !sighting->cancelledAt && !attempt.schedulerId.isEmpty())
                waiting << attempt.schedulerId.section("_[", 0, 0);
        }
        if (freesNodes && !waiting.isEmpty())
            m_account.execute(QStringList{"scancel", "--quiet", "--state=PENDING"} + waiting);
    }

    /// A job whose runners listen is stopped through them, which gives it its own grace and its exports.
    void cancel()
    {
        QStringList waitingArrays;
        for (Sighting* sighting : std::as_const(m_active)) {
            const QString id = sighting->record ? sighting->record->id : sighting->job.current().schedulerId;
            const bool listens =
                sighting->hasRunner.contains(true) && !(sighting->record && sighting->record->isSuspended());
            if (sighting->job.status() != JobStatus::Stopping || id.isEmpty() || listens || sighting->isOver()
                || (sighting->cancelledAt
                    && !(m_round.query.isSuccess() && now() - *sighting->cancelledAt > std::chrono::seconds(10))))
                continue;
            sighting->cancelledAt = now();
            (id.contains('[') ? waitingArrays : m_unwanted) << (id.contains('[') ? id.section('_', 0, 0) : id);
        }
        if (!m_unwanted.isEmpty())
            m_account.execute(QStringList{"scancel", "--quiet"} + m_unwanted);
        if (!waitingArrays.isEmpty())
            m_account.execute(QStringList{"scancel", "--quiet", "--state=PENDING"} + waitingArrays);
    }

    Round& m_round;
    const ClusterAccount& m_account;
    const JobFiles& m_files;
    QList<Sighting*> m_active; ///< Those that may have files.
    QStringList m_unwanted;
};

} // namespace

Round makeRound(Round round, const ClusterAccount& account, const JobFiles& files)
{
    RoundMaker(round, account, files).run();
    return round;
}

QString identityOf(const slurm::Record& record)
{
    return record.id.section('[', 0, 0) + '@' + QString::number(toEpochMs(record.submittedAt) / 1000);
}

} // namespace ty::server
