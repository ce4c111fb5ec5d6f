#include "app/server/engines/slurm/Poll.h"

#include "app/server/engines/remote/TaskMirror.h"
#include "app/server/engines/slurm/SlurmSubmission.h"
#include "models/core/Text.h"

namespace ty::server {
namespace {

TaskKey taskKeyOf(const Job& job, const Task& task)
{
    return {job.id, job.current().number, task.name};
}

run::BatchFolder batchFilesOf(const Job& job)
{
    return {batchFolderOf(job).toStdString()};
}

class Poller {
public:
    Poller(Poll& poll, const ClusterAccount& account, const JobFiles& files)
        : m_poll(poll), m_account(account), m_files(files)
    {
    }

    void run()
    {
        if (m_poll.queries)
            query();
        for (Observation& observation : m_poll.observations) {
            const bool waits = !observation.isForgotten && (!observation.record || observation.record->isPending());
            if (!waits || observation.job.status() != JobStatus::Queued)
                m_active << &observation;
        }
        cancelWaitingFirst();
        m_poll.wasCutOff = (m_poll.queries && !m_poll.query.wasReached) || !readRecords() || !mirror(&Poller::logsOf)
                           || !mirror(&Poller::allEventFilesOf);
        if (!m_poll.wasCutOff)
            cancel();
    }

private:
    void query()
    {
        m_poll.query = m_account.execute(slurm::ownJobsCommand());
        if (!m_poll.query.isSuccess())
            return;
        m_poll.records = slurm::parseJobs(m_poll.query.output);
        QMultiHash<QString, const slurm::Record*> known;
        for (const slurm::Record& record : std::as_const(m_poll.records))
            known.insert(slurm::isTag(record.comment) ? record.comment : identityOf(record), &record);
        for (Observation& observation : m_poll.observations)
            match(observation, known.values(observation.job.external ? observation.external.key.section(' ', -1)
                                                                     : slurm::tagOf(observation.job)));
        for (const AttemptHandle& handle : std::as_const(m_poll.handles)) {
            const qsizetype before = m_unwanted.size();
            for (const slurm::Record& record : std::as_const(m_poll.records)) {
                if (record.comment.section(':', 1, 1) == handle.id && !record.isOver())
                    m_unwanted << record.id;
            }
            if (m_unwanted.size() == before)
                m_poll.releasable << handle;
        }
    }

    void match(Observation& observation, QList<const slurm::Record*> candidates)
    {
        const Job& job = observation.job;
        const QString id = job.current().schedulerId;
        // A site's filter may rewrite the comment.
        for (const slurm::Record& record :
             candidates.isEmpty() && !job.external ? m_poll.records : QList<slurm::Record>()) {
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
        const bool wasForgotten = std::exchange(observation.isForgotten, candidates.isEmpty());
        if (!candidates.isEmpty())
            observation.record = *candidates.first();
        else if (!wasForgotten && !(observation.record && observation.record->isOver()))
            observation.record =
                id.isEmpty() || id.contains('[')
                    ? std::nullopt
                    : slurm::parseAccounting(
                          m_account.execute(slurm::accountingCommand(id), std::chrono::seconds(15)).output);
    }

    bool readRecords()
    {
        QList<FilePart> parts;
        for (const Observation* observation : std::as_const(m_active)) {
            const Job& job = observation->job;
            if (job.external)
                continue;
            parts << FilePart{batchFilesOf(job).id(), 0, 64} << FilePart{batchFilesOf(job).output(), -16 * KiB};
            for (const Task& task : job.current().tasks)
                parts << recordPartsOf(m_files.runFolderAtWork(job, taskKeyOf(job, task)));
        }
        const std::optional<QList<FileContent>> contents = readParts(m_account, parts);
        if (!contents)
            return false;
        for (qsizetype at = 0; Observation * observation : std::as_const(m_active)) {
            const Job& job = observation->job;
            observation->wasRead = true;
            if (job.external)
                continue;
            observation->claimedBy = fromUtf8(contents->at(at).bytes).trimmed();
            observation->claimedAt = contents->at(at).modified;
            observation->output = fromUtf8(contents->at(at + 1).bytes);
            observation->lastSignOfLife = std::max(observation->claimedAt, contents->at(at + 1).modified);
            at += 2;
            for (const Task& task : job.current().tasks) {
                const QList<FileContent> files = contents->sliced(std::exchange(at, at + RecordFiles), RecordFiles);
                observation->reports << reportFrom(taskKeyOf(job, task), files);
                observation->hasRunner << files[ClaimFile].exists();
                deliverOrders(job, m_files.runFolderAtWork(job, taskKeyOf(job, task)), files, m_account);
            }
            // The script removes the secrets, so they are left behind if it never ran.
            if (observation->isOver() && observation->claimedBy.isEmpty() && !job.current().schedulerId.isEmpty())
                m_account.remove(fromUtf8(batchFilesOf(job).secrets()));
        }
        return true;
    }

    QList<MirroredFile> logsOf(const Observation& observation) const
    {
        using enum MirroredFile::Kind;
        const Job& job = observation.job;
        QList<MirroredFile> files;
        for (qsizetype i = 0; const Task& task : job.current().tasks) {
            const TaskFolder here = m_files.runFolder(taskKeyOf(job, task));
            const std::string output = observation.external.output.toStdString();
            const std::string errors = observation.external.errors.toStdString();
            if (job.external && !job.current().startedAt
                && (!observation.record || observation.record->nodes.isEmpty()))
                continue; // The file may be an earlier job's.
            if (job.external && (errors.empty() || errors == output))
                files << MirroredFile{output, here.log(), here.owner, Log};
            else if (job.external)
                files << MirroredFile{output, here.path + "/stdout", here.owner, Log, here.log()}
                      << MirroredFile{errors, here.path + "/stderr", here.owner, Log, here.log()};
            else if (observation.hasRunner[i])
                files << logFilesOf(job, taskKeyOf(job, task), m_files);
            else if (i == 0 && observation.isOver() && !observation.hasRunner.contains(true)
                     && observation.record.value_or(slurm::Record{}).state != "COMPLETED")
                files << MirroredFile{batchFilesOf(job).output(), here.log(), here.owner, Log};
            ++i;
        }
        return files;
    }

    /// Several tasks may name the same file, which is listed once.
    QList<MirroredFile> allEventFilesOf(const Observation& observation) const
    {
        QList<MirroredFile> files;
        for (const Task& task : observation.job.current().tasks) {
            std::ranges::copy_if(eventFilesOf(observation.job, taskKeyOf(observation.job, task), m_files),
                                 std::back_inserter(files), [&files](const MirroredFile& file) {
                                     return std::ranges::count(files, file.remote, &MirroredFile::remote) == 0;
                                 });
        }
        return files;
    }

    bool mirror(QList<MirroredFile> (Poller::*filesOf)(const Observation&) const)
    {
        QList<MirroredFile> files;
        QList<Observation*> owners;
        for (Observation* observation : std::as_const(m_active)) {
            files << (this->*filesOf)(*observation);
            owners.resize(files.size(), observation);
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
        for (const Observation* observation : std::as_const(m_active)) {
            const Attempt& attempt = observation->job.current();
            if (attempt.status != JobStatus::Stopping || observation->isOver())
                continue;
            freesNodes |= attempt.startedAt.has_value();
            if (!attempt.startedAt && !observation->cancelledAt && !attempt.schedulerId.isEmpty())
                waiting << attempt.schedulerId.section("_[", 0, 0);
        }
        if (freesNodes && !waiting.isEmpty())
            m_account.execute(QStringList{"scancel", "--quiet", "--state=PENDING"} + waiting);
    }

    /// A job whose runners listen is stopped through them, which gives it its own grace and its exports.
    void cancel()
    {
        QStringList waitingArrays;
        for (Observation* observation : std::as_const(m_active)) {
            const QString id = observation->record ? observation->record->id : observation->job.current().schedulerId;
            const bool listens =
                observation->hasRunner.contains(true) && !(observation->record && observation->record->isSuspended());
            if (observation->job.status() != JobStatus::Stopping || id.isEmpty() || listens || observation->isOver()
                || (observation->cancelledAt
                    && !(m_poll.query.isSuccess() && now() - *observation->cancelledAt > std::chrono::seconds(10))))
                continue;
            observation->cancelledAt = now();
            if (id.contains('['))
                waitingArrays << id.section('_', 0, 0);
            else
                m_unwanted << id;
        }
        if (!m_unwanted.isEmpty())
            m_account.execute(QStringList{"scancel", "--quiet"} + m_unwanted);
        if (!waitingArrays.isEmpty())
            m_account.execute(QStringList{"scancel", "--quiet", "--state=PENDING"} + waitingArrays);
    }

    Poll& m_poll;
    const ClusterAccount& m_account;
    const JobFiles& m_files;
    QList<Observation*> m_active; ///< Those that may have files.
    QStringList m_unwanted;
};

} // namespace

Poll makePoll(Poll poll, const ClusterAccount& account, const JobFiles& files)
{
    Poller(poll, account, files).run();
    return poll;
}

QString identityOf(const slurm::Record& record)
{
    return record.id.section('[', 0, 0) + '@' + QString::number(toEpochMs(record.submittedAt) / 1000);
}

} // namespace ty::server
