#include "app/server/engines/slurm/SlurmQueue.h"

#include "app/server/engines/slurm/SlurmReasons.h"
#include "models/core/Background.h"
#include "models/core/Text.h"

namespace ty::server {
namespace {

Result<QList<slurm::Record>> everybodysJobs(const ClusterAccount& account)
{
    const CommandResult result = account.execute(slurm::allJobsCommand());
    if (!result.wasReached)
        return account.unreachableError();
    if (!result.isSuccess())
        return Error::at({{"cluster", slurm::controllerSilence(result.errors)}}, ErrorCode::Unreachable);
    return slurm::parseJobs(result.output);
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

Result<QList<slurm::Record>> moveInQueue(const ClusterAccount& account, const slurm::Rights& rights, const QString& id,
                                         QueueMove move, const QStringList& behind)
{
    // Each move starts from the order that the last has left.
    const std::scoped_lock lock(account.reorderMutex);
    const QList<slurm::Record> before = TRY(everybodysJobs(account));
    const QList<slurm::Record> waiting = slurm::lineOf(before);
    for (const slurm::Record& record : waiting) {
        if (record.id != id && behind.contains(record.id) && rights.mayMove(record))
            move = {.after = record.id};
    }
    const QList<slurm::NiceChange> changes = TRY(slurm::planMove(waiting, id, move, rights));
    if (changes.isEmpty())
        return before;
    for (const slurm::NiceChange& change : changes) {
        const CommandResult result = account.execute(
            {"scontrol", "update", "JobId=" + withoutThrottle(change.id), QString("Nice=%1").arg(change.nice)});
        if (!result.wasReached)
            return account.unreachableError();
        if (!result.isSuccess() && !result.errors.contains("no longer pending"))
            return Error{ErrorCode::Forbidden,
                         Tr::tr("Slurm did not allow the move: %1").arg(slurm::complaintIn(result.errors))};
    }
    QList<slurm::Record> after = TRY(everybodysJobs(account));
    const auto wasIgnored = [&after](const slurm::NiceChange& change) {
        const auto found = std::ranges::find(after, change.id, &slurm::Record::id);
        return found != after.end() && found->nice != change.nice;
    };
    if (std::ranges::any_of(changes, wasIgnored))
        return Error{ErrorCode::Forbidden,
                     Tr::tr("Slurm did not allow the move: it took the new priority, and then kept the old one.")};
    return after;
}

Call<> SlurmQueue::refresh()
{
    return m_refresh.share(defer([this](const Owner& owner) { return fetch(owner); }), m_connection.pollInterval());
}

Async<Result<>> SlurmQueue::fetch(Owner owner)
{
    const std::shared_ptr<const ClusterAccount> account = m_connection.account();
    m_records = CO_TRY(co_await inBackground([account] { return everybodysJobs(*account); }).on(owner));
    m_at = now();
    const CommandResult nodes =
        co_await inBackground([account] { return account->execute(slurm::nodesCommand()); }).on(owner);
    if (nodes.isSuccess())
        m_connection.noteInventory(slurm::parseNodes(nodes.output));
    co_return {};
}

slurm::Rights SlurmQueue::rightsOf(const Member& member, const QList<Job>& known) const
{
    slurm::Rights rights = rightsAt(m_connection);
    for (const Job& job : known) {
        if (job.status() == JobStatus::Queued && job.owner != member.name && !member.isAdmin())
            rights.othersJobs << job.current().schedulerId;
    }
    return rights;
}

Queue SlurmQueue::view(const Member& reader, const QList<Job>& known, qsizetype limit) const
{
    const slurm::Rights rights = rightsOf(reader, known);
    Queue queue{.cluster = m_connection.status().cluster,
                .at = m_at,
                .machine = m_connection.status().whole(),
                .engine = EngineKind::Slurm,
                .note = rights.isOperator ? Tr::tr("As one of Slurm's operators, you can move any job.")
                                          : Tr::tr("You can order your own jobs, but not past those of other users.")};

    QHash<QString, Job> bySlurmId;
    for (const Job& job : known)
        bySlurmId.insert(job.current().schedulerId, job);
    const QList<slurm::Record> waiting = slurm::lineOf(m_records);
    queue.machine.waitingJobs = static_cast<int>(waiting.size());
    for (const slurm::Record& record : waiting) {
        queue.waitingSince = std::min(record.submittedAt, queue.waitingSince.value_or(Time::max()));
        Job job = bySlurmId.value(record.id);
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

Call<qsizetype> SlurmQueue::move(const Move& move, const QList<Job>& known)
{
    return defer([=, this](const Owner& owner) { return reorder(owner, move, known); });
}

Async<Result<qsizetype>> SlurmQueue::reorder(Owner owner, Move move, QList<Job> known)
{
    // Who may make a job urgent may put it before all that are not, as in Trainyard's own queue.
    const slurm::Rights rights =
        move.followsUrgent && move.where.to ? rightsAt(m_connection) : rightsOf(move.member, known);
    const QStringList behind = move.followsUrgent ? urgentIdsAmong(known) : QStringList();
    const auto work = [=, account = m_connection.account()] {
        return moveInQueue(*account, rights, move.schedulerId, move.where, behind);
    };
    m_records = CO_TRY(co_await inBackground(work).on(owner));
    m_at = now();
    const QList<slurm::Record> waiting = slurm::lineOf(m_records);
    const auto place = std::ranges::find(waiting, move.schedulerId, &slurm::Record::id);
    co_return place == waiting.end() ? qsizetype{0} : place - waiting.begin() + 1;
}

} // namespace ty::server
