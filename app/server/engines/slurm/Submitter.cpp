#include "app/server/engines/slurm/Submitter.h"

#include "app/server/engines/slurm/SlurmQueue.h"
#include "app/server/host/Log.h"
#include "models/core/Background.h"

namespace ty::server {

Submitter::Submitter(RemoteEngine& engine, SlurmConnection& connection) : m_engine(engine), m_connection(connection)
{
    spawn(run());
}

Async<> Submitter::run()
{
    for (;;) {
        co_await m_wakeup.next().on(this);
        const AttemptOrder* order = m_connection.status().state == ClusterState::Ready ? nextDue() : nullptr;
        if (!order) {
            emit m_engine.capacityChanged();
            continue;
        }
        const Job job = order->job;
        m_current = job.id;
        const Result<slurm::Receipt> receipt = co_await submit(*order);
        m_current.clear();
        take(job, receipt);
        // By the next turn the outcome is stored and in the orders. If storing failed, sbatch's reply is read again.
        m_wakeup.request();
    }
}

const AttemptOrder* Submitter::nextDue() const
{
    for (const AttemptOrder& order : m_engine.orders()) {
        const Job& job = order.job;
        if (job.status() != JobStatus::Queued || !job.current().handedAt || !job.current().schedulerId.isEmpty())
            continue;
        const auto earlier = m_unconfirmed.constFind(slurm::tagOf(job));
        if (earlier == m_unconfirmed.cend() || (!earlier->needsProof && earlier->rest.hasExpired()))
            return &order;
    }
    return nullptr;
}

bool Submitter::noteAbsence(const Job& job)
{
    // The controller may still have sbatch's request in its backlog when it answers the first query.
    constexpr int enough = 2;
    const bool isKnown = m_unconfirmed.contains(slurm::tagOf(job));
    if (!isKnown && job.status() == JobStatus::Queued) // Its turn will come, and then sbatch's reply is read.
        return false;
    UnconfirmedSubmit& submit = m_unconfirmed[slurm::tagOf(job)];
    submit.absences += submit.needsProof ? 1 : 0;
    if (submit.needsProof && submit.absences < enough)
        return false;
    if (std::exchange(submit.needsProof, false))
        submit.startsOver = submit.sbatchMayRun.hasExpired();
    return true;
}

Async<Result<slurm::Receipt>> Submitter::submit(AttemptOrder order)
{
    const AttemptInputs inputs = CO_TRY(order.inputs());
    Job withSetup = order.job;
    withSetup.spec.slurm = inputs.unmaskedSpec.slurm;
    const slurm::Batch batch = CO_TRY(batchFor(withSetup, m_connection));
    const SlurmSubmission submission{order.job, batch, inputs.secrets, m_connection.status().containerRuntime,
                                     m_unconfirmed.value(batch.tag).startsOver};

    const auto send = [submission, files = m_engine.jobFiles(), account = m_connection.account(),
                       rights = rightsAt(m_connection), urgent = inputs.urgentAhead] {
        const Result<slurm::Receipt> receipt = submitBatch(submission, files, *account);
        if (receipt && !receipt->id.isEmpty()
            && submission.job.spec.isUrgent()) // As far as the account's rights allow.
            std::ignore = moveInQueue(*account, rights, receipt->id, {QueueStep::Top}, urgent);
        return receipt;
    };
    co_return co_await inBackground(send).on(this);
}

void Submitter::take(const Job& sent, const Result<slurm::Receipt>& receipt)
{
    using Kind = slurm::Receipt::Kind;
    const QString tag = slurm::tagOf(sent);
    const UnconfirmedSubmit before = m_unconfirmed.take(tag);
    if (!receipt || receipt->kind != Kind::Accepted)
        qCWarning(logCommands, "%s: sbatch did not confirm %s: %s", forLog(sent.spec.cluster).data(),
                  forLog(sent.id).data(), forLog(receipt ? receipt->message : receipt.error().message).data());
    const Job* latest = m_engine.latest(sent);
    if (!latest)
        return;
    const auto fail = [&](const QString& text) {
        m_engine.report(sent, seen::NeverStarted{{ReasonCode::StartFailed, text}});
    };
    const auto explain = [&](const Reason& reason) {
        m_engine.report(sent, seen::Waiting{reason, EventLevel::Warning});
    };

    if (!receipt && receipt.error().code == ErrorCode::Unreachable) {
        m_unconfirmed[tag] = {.needsProof = latest->status() == JobStatus::Stopping,
                              .rest = QDeadlineTimer(m_connection.pollInterval())};
    } else if (!receipt) {
        fail(receipt.error().firstMessage());
    } else if (receipt->kind == Kind::Accepted) {
        const QString notice = Tr::tr("Handed to Slurm on %1, as its job %2.").arg(sent.spec.cluster, receipt->id);
        m_engine.report(sent, seen::Accepted{receipt->id, notice});
    } else if (receipt->kind == Kind::Refused) {
        fail(Tr::tr("Slurm refused it: %1").arg(receipt->message));
    } else if (receipt->kind == Kind::Full) {
        m_unconfirmed[tag] = {
            .needsProof = false, .rest = QDeadlineTimer(12 * m_connection.pollInterval()), .startsOver = true};
        explain({ReasonCode::Quota,
                 Tr::tr("Slurm takes no more jobs for now, so it is offered again later. %1").arg(receipt->message)});
    } else {
        QDeadlineTimer sbatchMayRun = before.sbatchMayRun;
        if (receipt->kind == Kind::Unsure)
            sbatchMayRun = QDeadlineTimer(0);
        else if (before.absences == 0 || before.startsOver)
            sbatchMayRun = QDeadlineTimer(std::chrono::minutes(5));
        m_unconfirmed[tag] = {.sbatchMayRun = sbatchMayRun};
        explain({ReasonCode::Submitted,
                 Tr::tr("Slurm's reply was lost. The job is being looked for, and is not submitted twice.")});
    }
}

} // namespace ty::server
