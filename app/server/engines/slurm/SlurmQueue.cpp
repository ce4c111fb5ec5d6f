#include "app/server/engines/slurm/SlurmQueue.h"

#include "app/server/engines/slurm/SlurmReasons.h"
#include "models/core/Background.h"
#include "models/core/Refusals.h"
#include "models/core/Text.h"
#include "models/domain/job/JobName.h"

namespace ty::server {
namespace {

Error queryFailure(const ClusterAccount& account, const CommandResult& result)
{
    if (!result.wasReached)
        return account.unreachableError();
    return Error::at({{"cluster", slurm::controllerSilence(result.errors)}}, ErrorCode::Unreachable);
}

Result<QList<slurm::Record>> everybodysJobs(const ClusterAccount& account)
{
    const CommandResult result = account.execute(slurm::allJobsCommand());
    return result.isSuccess() ? Result(slurm::parseJobs(result.output)) : queryFailure(account, result);
}

qint64 niceOf(const QList<slurm::Record>& records, const slurm::NiceChange& change)
{
    const auto found = std::ranges::find(records, change.id, &slurm::Record::id);
    return found == records.end() ? change.nice : found->nice;
}

/// `5_[1-9%2]` as scontrol takes it.
QString withoutThrottle(const QString& id)
{
    return id.contains('%') ? id.section('%', 0, 0) + ']' : id;
}

} // namespace

slurm::Rights rightsAt(const SlurmConnection& connection)
{
    return {connection.status().account, connection.status().isOperator};
}

QStringList urgentJobsAt(const ClusterParts& parts, const SlurmConnection& connection)
{
    QStringList ids;
    for (const Job& job : parts.repository.waiting(connection.status().cluster)) {
        if (job.spec.isUrgent())
            ids << job.current().schedulerId;
    }
    return ids;
}

Result<QList<slurm::Record>> moveInLine(const ClusterAccount& account, const slurm::Rights& rights, const QString& id,
                                        QueueMove move, const QStringList& behind)
{
    // Each move starts from the order that the last has left.
    const std::scoped_lock lock(account.reorderMutex);
    const Result<QList<slurm::Record>> before = everybodysJobs(account);
    for (const slurm::Record& record : before ? slurm::lineOf(*before) : QList<slurm::Record>()) {
        if (record.id != id && behind.contains(record.id) && rights.mayMove(record))
            move = {.after = record.id};
    }
    const Result<QList<slurm::NiceChange>> changes =
        before ? slurm::planMove(slurm::lineOf(*before), id, move, rights) : before.error();
    if (!changes || changes->isEmpty())
        return changes ? before : changes.error();

    for (const slurm::NiceChange& change : *changes) {
        const CommandResult result = account.execute(
            {"scontrol", "update", "JobId=" + withoutThrottle(change.id), QString("Nice=%1").arg(change.nice)});
        if (!result.wasReached)
            return account.unreachableError();
        if (!result.isSuccess() && !result.errors.contains("no longer pending"))
            return Error{ErrorCode::Forbidden,
                         Tr::tr("Slurm did not allow the move: %1").arg(slurm::complaintIn(result.errors))};
    }
    Result<QList<slurm::Record>> after = everybodysJobs(account);
    if (after && std::ranges::any_of(*changes, [&](const slurm::NiceChange& change) {
            return niceOf(*after, change) != change.nice;
        }))
        return Error{ErrorCode::Forbidden,
                     Tr::tr("Slurm did not allow the move: it took the new priority, and then kept the old one.")};
    return after;
}

void SlurmQueue::refresh(QObject* owner, const Done& done)
{
    if (!m_refresh.mustAskFor(owner, done))
        return;
    using Found = std::pair<Result<QList<slurm::Record>>, CommandResult>;
    inBackground([account = m_connection.account()] {
            const Result<QList<slurm::Record>> jobs = everybodysJobs(*account);
            return Found(jobs, jobs ? account->execute(slurm::nodesCommand()) : CommandResult{});
        }).then(this, [this](const Found& found) {
            if (found.first) {
                m_records = *found.first;
                m_at = now();
            }
            if (found.second.isSuccess())
                m_connection.noteInventory(slurm::parseNodes(found.second.output));
            m_refresh.finish(found.first ? Result<>() : found.first.error(), m_connection.pollInterval());
        });
}

/// By Slurm's id. Other members' jobs on the cluster are among them.
QHash<QString, Job> SlurmQueue::knownJobs() const
{
    QHash<QString, Job> known;
    for (const Job& job : m_parts.repository.onClusters()) {
        if (job.spec.cluster == m_connection.status().cluster)
            known.insert(job.current().schedulerId, job);
    }
    return known;
}

slurm::Rights SlurmQueue::rightsOf(const Member& member) const
{
    slurm::Rights rights = rightsAt(m_connection);
    for (const Job& job : m_parts.repository.waiting(m_connection.status().cluster)) {
        if (job.owner != member.name && !member.isAdmin())
            rights.othersJobs << job.current().schedulerId;
    }
    return rights;
}

Queue SlurmQueue::queue(const Member& reader, qsizetype limit) const
{
    const slurm::Rights rights = rightsOf(reader);
    Queue queue{.cluster = m_connection.status().cluster,
                .at = m_at,
                .machine = m_connection.status().whole(),
                .engine = EngineKind::Slurm,
                .note = rights.isOperator ? tr("As one of Slurm's operators, you can move any job.")
                                          : tr("You can order your own jobs, but not past those of other users.")};

    const QHash<QString, Job> known = knownJobs();
    const QList<slurm::Record> line = slurm::lineOf(m_records);
    queue.machine.waitingJobs = static_cast<int>(line.size());
    for (const slurm::Record& record : line) {
        queue.waitingSince = std::min(record.submittedAt, queue.waitingSince.value_or(Time::max()));
        Job job = known.value(record.id);
        if (!reader.sees(job.spec.project))
            job = {};
        queue.urgentJobs += job.spec.isUrgent() ? 1 : 0;
        if (queue.items.size() >= limit)
            continue;
        // What squeue shows to the reader's own account is no secret from them.
        queue.items << QueueEntry{.place = static_cast<int>(queue.items.size()) + 1,
                                  .id = job.id,
                                  .name = job.id.isEmpty() ? record.name.simplified().left(200) : job.spec.name,
                                  .project = job.spec.project,
                                  .owner = record.user,
                                  .urgent = job.spec.isUrgent(),
                                  .resources = record.resources,
                                  .gpuType = record.gpuType,
                                  .reason = slurm::whyPending(record),
                                  .queuedAt = record.submittedAt,
                                  .timeLimit = record.timeLimit,
                                  .startsAt = record.startAt,
                                  .schedulerId = record.id,
                                  .partition = record.partition,
                                  .movable = rights.mayMove(record)};
    }
    return queue;
}

Result<QString> SlurmQueue::slurmIdOf(const Member& member, const QString& job) const
{
    if (!isJobId(job))
        return job;
    const std::optional<Job> found = m_parts.repository.find(job);
    if (!found || !member.sees(found->spec.project))
        return noSuchJob(job);
    if (found->spec.cluster != m_connection.status().cluster || found->status() != JobStatus::Queued)
        return Error{
            ErrorCode::Conflict,
            tr("The job %1 is not in the queue of %2.").arg(inQuotes(found->spec.name), m_connection.status().cluster)};
    if (found->current().schedulerId.isEmpty())
        return Error{ErrorCode::Conflict, tr("The job %1 has not reached Slurm yet.").arg(inQuotes(found->spec.name))};
    return found->current().schedulerId;
}

Result<> SlurmQueue::move(const Member& member, const QString& job, QueueMove move, bool followsUrgent, QObject* owner,
                          const Done& done)
{
    QString id = job;
    for (QString* named : {&id, &move.before, &move.after}) {
        const Result<QString> slurmId = slurmIdOf(member, *named);
        if (!slurmId)
            return slurmId.error();
        *named = *slurmId;
    }
    // Who may make a job urgent may put it before all that are not, as on Trainyard's own queue.
    const slurm::Rights rights = followsUrgent && move.to ? rightsAt(m_connection) : rightsOf(member);
    inBackground([=, account = m_connection.account(),
         behind = followsUrgent ? urgentJobsAt(m_parts, m_connection) : QStringList()] {
            return moveInLine(*account, rights, id, move, behind);
        }).then(this, [this, id, name = member.name, owner = QPointer(owner), done](const Result<QList<slurm::Record>>& records) {
            if (records) {
                m_records = *records;
                m_at = now();
                const QList<slurm::Record> line = slurm::lineOf(m_records);
                const auto place = std::ranges::find(line, id, &slurm::Record::id);
                if (const Job job = knownJobs().value(id); !job.id.isEmpty() && place != line.end())
                    m_parts.repository.addNotice(job, tr("Moved to place %1 in Slurm's queue by %2.")
                                                          .arg(QString::number(place - line.begin() + 1), name));
                emit moved();
            }
            if (owner)
                done(records ? Result<>() : records.error());
        });
    return {};
}

} // namespace ty::server
