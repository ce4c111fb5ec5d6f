#include "app/server/jobs/lifecycle/Transition.h"

#include "app/server/jobs/lifecycle/TransitionBuilder.h"

namespace ty::server {
namespace {

QString graceOf(const Job& job)
{
    return formatDuration(job.spec.stopGrace.value_or(defaultStopGrace));
}

QString whyWithdrawn(const Job& job)
{
    if (job.current().handedAt)
        return Tr::tr("%1 is asked to cancel it.").arg(job.capabilities().title);
    if (job.current().origin == AttemptOrigin::User)
        return stoppedBeforeStart().text;
    return Tr::tr("Stopped on request, while it waited for another attempt.");
}

// Commands.

void applyInput(TransitionBuilder& change, const command::Start& start)
{
    if (change.job.status() != JobStatus::Queued)
        return;
    change.attempt().tasks = start.assignment.tasks;
    change.attempt().masterPort = start.assignment.masterPort;
    change.move(JobStatus::Preparing, preparingReason());
}

void applyInput(TransitionBuilder& change, const command::HandOver& handOver)
{
    if (change.job.status() != JobStatus::Queued)
        return;
    Attempt& attempt = change.attempt();
    attempt.tasks = handOver.assignment.tasks;
    attempt.masterPort = handOver.assignment.masterPort;
    attempt.schedulerId = handOver.assignment.schedulerId;
    change.job.volume = handOver.assignment.volume;
    if (change.job.capabilities().ownsQueue) // From here on the cluster may have it, whether or not it has said so.
        attempt.handedAt = change.circumstances.now;
}

void applyInput(TransitionBuilder& change, const command::TakeBack&)
{
    change.takeBack();
}

void applyInput(TransitionBuilder& change, const command::Postpone& postpone)
{
    if (change.job.status() != JobStatus::Queued)
        return;
    change.attempt().notBefore = change.circumstances.now + postpone.time;
    change.attempt().reason = {ReasonCode::Backoff, postpone.why};
}

void applyInput(TransitionBuilder& change, const command::End& end)
{
    change.move(end.status, end.reason, end.time);
}

void applyInput(TransitionBuilder& change, const command::Stop& stop)
{
    if (hasEnded(change.job.status()))
        return;
    Attempt& attempt = change.attempt();
    attempt.skipsGrace |= stop.options.now;
    attempt.discardsCheckpoints |= stop.options.discardCheckpoints;
    attempt.stoppedWithSweep |= stop.withSweep;

    if (change.job.status() == JobStatus::Queued || change.job.external) {
        const QString why = stop.why.isEmpty() ? whyWithdrawn(change.job) : stop.why;
        if (attempt.handedAt) // It is stopping until the cluster lets it go.
            change.move(JobStatus::Stopping, {ReasonCode::StopRequested, why});
        else
            change.move(JobStatus::Stopped, {ReasonCode::Stopped, why});
        return;
    }
    const Reason reason{ReasonCode::StopRequested,
                        attempt.skipsGrace
                            ? Tr::tr("Is being ended, with no time to save.")
                            : Tr::tr("Has been asked to end, and has %1 to save.").arg(graceOf(change.job))};
    if (change.job.status() == JobStatus::Stopping) // If it was giving way, it now does not return.
        attempt.reason = reason;
    else
        change.move(JobStatus::Stopping, reason);
}

void applyInput(TransitionBuilder& change, const command::Preempt&)
{
    if (holdsResources(change.job.status()))
        change.move(JobStatus::Stopping,
                    {ReasonCode::Preempted,
                     Tr::tr("Gives way to an urgent job. It has %1 to save, and then returns to the queue.")
                         .arg(graceOf(change.job))});
}

void applyInput(TransitionBuilder& change, const command::Pause& pause)
{
    change.attempt().pauseRequested = pause.isPaused && holdsResources(change.job.status());
}

void applyInput(TransitionBuilder& change, const command::Activate& activate)
{
    change.move(JobStatus::Queued, {ReasonCode::Submitted, Tr::tr("Activated by %1.").arg(activate.member)});
}

// Observations.

void applyInput(TransitionBuilder& change, const seen::Reachability& reachability)
{
    change.job.stale = reachability.isStale;
}

void applyInput(TransitionBuilder& change, const seen::Notice& notice)
{
    const auto isSame = [&](const JobEvent& event) {
        return event.attempt >= change.job.firstOfRestarts() && event.message == notice.message;
    };
    if (std::ranges::none_of(change.history(), isSame))
        change.addEvent({.time = notice.time,
                         .attempt = change.attempt().number,
                         .kind = EventKind::Notice,
                         .level = notice.level,
                         .message = notice.message});
}

void applyInput(TransitionBuilder& change, const seen::Accepted& accepted)
{
    change.attempt().schedulerId = accepted.schedulerId;
    if (!accepted.notice.isEmpty())
        applyInput(change, seen::Notice{accepted.notice, EventLevel::Info, change.circumstances.now});
}

void applyInput(TransitionBuilder& change, const seen::Waiting& waiting)
{
    if (change.job.status() != JobStatus::Queued)
        return;
    change.attempt().expectedStart = waiting.expectedStart;
    const bool isNew = std::exchange(change.attempt().reason, waiting.reason) != waiting.reason;
    if (isNew && waiting.event)
        change.addStatusEvent(*waiting.event, change.circumstances.now);
}

void applyInput(TransitionBuilder& change, const seen::Placed& placed)
{
    Attempt& attempt = change.attempt();
    if (attempt.startedAt)
        return;
    attempt.expectedStart.reset();
    for (qsizetype i = 0; i < std::min(placed.nodes.size(), attempt.tasks.size()); ++i)
        attempt.tasks[i].node = placed.nodes[i];
    if (change.job.status() == JobStatus::Queued)
        change.move(JobStatus::Preparing, preparingReason(), placed.time);
    else // It was told to stop before its start was heard of.
        attempt.startedAt = placed.time;
}

void applyInput(TransitionBuilder& change, const seen::Returned& returned)
{
    if (change.job.status() != JobStatus::Queued)
        return;
    change.takeBack();
    change.attempt().reason = returned.reason;
    change.attempt().notBefore = change.circumstances.now + returned.rest;
    applyInput(change, seen::Notice{returned.reason.text, EventLevel::Warning, change.circumstances.now});
}

void applyInput(TransitionBuilder& change, const seen::NeverStarted& never)
{
    if (change.attempt().startedAt)
        return;
    change.attempt().expectedStart.reset();
    if (change.job.status() == JobStatus::Stopping)
        change.move(JobStatus::Stopped, stoppedBeforeStart());
    else if (never.reason.code == ReasonCode::Stopped || never.reason.code == ReasonCode::Cancelled)
        change.move(JobStatus::Stopped, never.reason);
    else
        change.move(JobStatus::Failed, never.reason);
}

void applyInput(TransitionBuilder& change, const seen::ExternalRun& run)
{
    const Reason running{ReasonCode::Running, Tr::tr("Running on %1.").arg(run.nodes)};
    applyInput(change, seen::Placed{run.since, {run.nodes}});
    if (change.job.status() == JobStatus::Preparing)
        change.move(JobStatus::Running, running, run.since);
    if (change.job.status() == JobStatus::Running && run.isSuspended == true)
        change.move(JobStatus::Paused, suspendedReason());
    else if (change.job.status() == JobStatus::Paused && run.isSuspended == false)
        change.move(JobStatus::Running, running);
}

void applyInput(TransitionBuilder& change, const seen::ExternalOutput& output)
{
    change.job.lastOutput = output.lastLine;
}

void applyInput(TransitionBuilder& change, const seen::ExternalRequeue& requeue)
{
    if (change.job.status() == JobStatus::Stopping || !change.attempt().startedAt)
        return;
    Attempt following = externalAttempt(requeue.schedulerId, requeue.reason, change.circumstances.now);
    following.number = change.attempt().number + 1;
    following.origin = AttemptOrigin::Preemption;
    change.tryAgain(requeue.reason, following);
}

void applyInput(TransitionBuilder& change, const seen::ExternalEnd& end)
{
    Task& task = change.attempt().tasks.first();
    task.signal = end.signal;
    if (change.attempt().startedAt)
        task.exitCode = end.exitCode;
    if (change.job.status() == JobStatus::Stopping && end.status != JobStatus::Completed)
        change.move(JobStatus::Stopped, {ReasonCode::Stopped, Tr::tr("Stopped on request.")}, end.time);
    else
        change.move(end.status, end.reason, end.time);
}

void applyInput(TransitionBuilder& change, const Seen& what)
{
    if (!hasEnded(change.job.status()))
        std::visit([&change](const auto& one) { applyInput(change, one); }, what);
}

} // namespace

Attempt externalAttempt(const QString& schedulerId, const Reason& reason, Time queuedAt)
{
    return {.reason = reason,
            .queuedAt = queuedAt,
            .tasks = {Task{.name = PlannedTask{}.name(), .status = JobStatus::Queued}},
            .handedAt = queuedAt,
            .schedulerId = schedulerId};
}

Transition next(const Job& job, const JobInput& input, const Circumstances& circumstances)
{
    TransitionBuilder change(job, circumstances);
    std::visit([&change](const auto& one) { applyInput(change, one); }, input);
    return change.finish();
}

} // namespace ty::server
