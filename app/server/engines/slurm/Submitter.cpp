#include "app/server/engines/slurm/Submitter.h"

#include "app/server/engines/slurm/SlurmEngine.h"
#include "app/server/engines/slurm/SlurmQueue.h"
#include "models/core/Background.h"

namespace ty::server {
namespace {

QString tagOfBatch(const Job& job)
{
    return slurm::tagOf(job.id, job.firstOfRestarts());
}

} // namespace

bool Submitter::isDue(const Job& job) const
{
    if (job.status() != JobStatus::Queued || job.external || !job.current().schedulerId.isEmpty())
        return false;
    const auto doubt = m_doubts.constFind(tagOfBatch(job));
    return doubt == m_doubts.cend() || (!doubt->needsProof && doubt->rest.hasExpired());
}

bool Submitter::noteAbsence(const Job& job)
{
    // The controller may still have sbatch's request in its backlog when it answers the first query.
    constexpr int enough = 2;
    const bool isKnown = m_doubts.contains(tagOfBatch(job));
    if (!isKnown && job.status() == JobStatus::Queued) // Its turn will come, and then sbatch's reply is read.
        return false;
    UnconfirmedSubmit& doubt = m_doubts[tagOfBatch(job)];
    doubt.absences += doubt.needsProof ? 1 : 0;
    if (doubt.needsProof && doubt.absences < enough)
        return false;
    if (std::exchange(doubt.needsProof, false))
        doubt.startsOver = doubt.mayStillRun.hasExpired();
    return true;
}

void Submitter::proceed()
{
    if (!m_current.isEmpty() || m_connection.status().state != ClusterState::Ready || m_parts.dispatcher.isHeld())
        return;
    for (Job job : m_parts.jobsAt(m_connection)) {
        if (!isDue(job))
            continue;
        if (const std::optional<QString> why =
                job.current().handedAt ? std::nullopt : m_parts.members.whyNotStart(job)) {
            m_parts.repository.move(job, JobStatus::Stopped, {ReasonCode::Stopped, *why});
            continue;
        }
        const Result<SlurmSubmission> submission = prepare(job);
        if (!submission) {
            m_parts.repository.move(job, JobStatus::Failed,
                                    {ReasonCode::StartFailed, submission.error().firstMessage()});
            continue;
        }
        // From here on Slurm may have the job, and a server that starts after a crash must know that.
        m_current = job.id;
        m_parts.repository.save(job);
        m_parts.database.committed().then(this, [this, submission = *submission](const Result<>& saved) {
            if (saved && m_connection.account())
                send(submission);
            else
                m_current.clear();
        });
        return;
    }
}

Result<SlurmSubmission> Submitter::prepare(Job& job)
{
    const Result<> folder = m_parts.files.prepare(job);
    Job withSetup = job;
    withSetup.spec.slurm = m_parts.dispatcher.unmaskedSpecOf(job).slurm;
    const Result<slurm::Batch> batch = folder ? batchFor(withSetup, m_connection) : folder.error();
    const Result<run::Secrets> secrets = batch ? m_parts.dispatcher.secretsOf(job) : batch.error();
    if (!secrets)
        return secrets.error();
    if (job.current().tasks.isEmpty())
        layOutTasks(job);
    job.current().handedAt = job.current().handedAt.value_or(now());
    return SlurmSubmission{job, *batch, *secrets, m_connection.status().containerRuntime,
                           m_doubts.value(batch->tag).startsOver};
}

void Submitter::send(const SlurmSubmission& submission)
{
    inBackground([submission, files = m_parts.files, snapshots = m_parts.snapshots, account = m_connection.account(),
         rights = rightsAt(m_connection), urgent = urgentJobsAt(m_parts, m_connection)] {
            const Result<slurm::Receipt> receipt = ship(submission, files, snapshots, *account);
            if (receipt && !receipt->id.isEmpty() && submission.job.spec.isUrgent()) // As far as the rights go.
                std::ignore = moveInLine(*account, rights, receipt->id, {QueueStep::Top}, urgent);
            return receipt;
        }).then(this, [this, job = submission.job](const Result<slurm::Receipt>& receipt) {
            m_current.clear();
            take(job, receipt);
            proceed();
        });
}

void Submitter::take(const Job& sent, const Result<slurm::Receipt>& receipt)
{
    using Kind = slurm::Receipt::Kind;
    const UnconfirmedSubmit before = m_doubts.take(tagOfBatch(sent));
    std::optional<Job> job = m_parts.repository.find(sent.id);
    if (!job || job->current().number != sent.current().number || hasEnded(job->status()))
        return;
    const bool isStopping = job->status() == JobStatus::Stopping;
    const auto end = [&](const QString& text) {
        m_parts.repository.move(*job, isStopping ? JobStatus::Stopped : JobStatus::Failed,
                                isStopping ? stoppedBeforeStart() : Reason{ReasonCode::StartFailed, text});
    };

    if (!receipt && receipt.error().code == ErrorCode::Unreachable) {
        m_doubts[tagOfBatch(sent)] = {.needsProof = isStopping, .rest = QDeadlineTimer(m_connection.pollInterval())};
    } else if (!receipt) {
        end(receipt.error().message);
    } else if (receipt->kind == Kind::Accepted) {
        job->current().schedulerId = receipt->id;
        m_parts.repository.save(*job);
        m_parts.repository.addNotice(*job,
                                     tr("Handed to Slurm on %1, as its job %2.").arg(job->spec.cluster, receipt->id));
    } else if (receipt->kind == Kind::Refused) {
        end(tr("Slurm refused it: %1").arg(receipt->message));
    } else if (receipt->kind == Kind::Full) {
        m_doubts[tagOfBatch(sent)] = {
            .needsProof = false, .rest = QDeadlineTimer(12 * m_connection.pollInterval()), .startsOver = true};
        explain(*job, {ReasonCode::Quota,
                       tr("Slurm takes no more jobs for now, so it is offered again later. %1").arg(receipt->message)});
    } else {
        const bool isFirstDoubt = before.absences == 0 || before.startsOver;
        m_doubts[tagOfBatch(sent)] = {.mayStillRun = receipt->kind == Kind::Unsure ? QDeadlineTimer(0)
                                                     : isFirstDoubt ? QDeadlineTimer(std::chrono::minutes(5))
                                                                    : before.mayStillRun};
        explain(*job, {ReasonCode::Submitted,
                       tr("Slurm's reply was lost. The job is being looked for, and is not submitted twice.")});
    }
}

void Submitter::explain(Job& job, const Reason& reason)
{
    if (job.status() != JobStatus::Queued || std::exchange(job.current().reason, reason) == reason)
        return;
    m_parts.repository.save(job);
    m_parts.repository.addEvent(job.id, {.time = now(),
                                         .attempt = job.current().number,
                                         .level = EventLevel::Warning,
                                         .status = JobStatus::Queued,
                                         .message = reason.text});
}

} // namespace ty::server
