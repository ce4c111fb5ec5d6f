#include "app/server/jobs/lifecycle/TransitionBuilder.h"

namespace ty::server {

void TransitionBuilder::move(JobStatus status, const Reason& reason, std::optional<Time> time)
{
    const JobStatus from = job.status();
    if (!canMove(from, status))
        return;
    Time at = time.value_or(circumstances.now);
    if (status == JobStatus::Queued)
        begin({.number = attempt().number + 1, .queuedAt = at});
    Attempt& current = attempt();
    at = std::max(at, current.startedAt.value_or(current.queuedAt));
    current.status = status;
    current.reason = reason;
    for (Task& task : current.tasks) {
        if (!hasEnded(task.status))
            task.status = status;
    }
    if (status == JobStatus::Running && !current.runningAt)
        current.runningAt = at;
    if (status == JobStatus::Preparing)
        current.startedAt = at;
    if (hasEnded(status)) {
        current.endedAt = at;
        job.stale = false;
        m_effects << effect::AttemptEnded{job};
    }
    save();
    addStatusEvent(status == JobStatus::Failed ? EventLevel::Error : EventLevel::Info, at);
    m_effects << effect::StatusChanged{job, from};
}

void TransitionBuilder::tryAgain(const Reason& end, const Attempt& following)
{
    Attempt& last = attempt();
    last.status = following.origin == AttemptOrigin::Preemption ? JobStatus::Stopped : JobStatus::Failed;
    last.reason = end;
    last.endedAt = following.queuedAt;
    m_effects << effect::AttemptEnded{job};
    if (last.status == JobStatus::Failed)
        addEvent({.time = following.queuedAt,
                  .attempt = last.number,
                  .level = EventLevel::Error,
                  .message = Tr::tr("Attempt %1 failed. %2").arg(QString::number(last.number), end.text)});
    begin(following);
    save();
    addStatusEvent(EventLevel::Info, following.queuedAt);
}

void TransitionBuilder::begin(const Attempt& following)
{
    const TrainingProgress last = job.progress;
    attempt().progress = last;
    attempt().lastOutput = std::exchange(job.lastOutput, {});
    job.attempts << following;
    // The loss is that of the job's curves, which go on through its attempts.
    job.progress = {.lossTag = last.lossTag, .loss = last.loss, .losses = last.losses, .points = last.points};
    m_effects << effect::ToEndOfQueue{};
}

void TransitionBuilder::takeBack()
{
    if (job.status() != JobStatus::Queued || attempt().schedulerId.isEmpty())
        return;
    m_effects << effect::TakenBack{job};
    attempt().schedulerId.clear();
}

void TransitionBuilder::addStatusEvent(EventLevel level, Time time)
{
    addEvent({.time = time,
              .attempt = attempt().number,
              .level = level,
              .status = job.status(),
              .message = attempt().reason.text});
}

QList<JobEvent> TransitionBuilder::history()
{
    if (!m_stored)
        m_stored = circumstances.history();
    QList<JobEvent> events = *m_stored;
    for (const Effect& effect : std::as_const(m_effects)) {
        if (const auto* event = std::get_if<JobEvent>(&effect))
            events << *event;
    }
    return events;
}

void TransitionBuilder::save()
{
    m_saved = job;
    m_effects << effect::Save{job};
}

Transition TransitionBuilder::finish()
{
    if (job != m_saved)
        save();
    return {job, m_effects};
}

} // namespace ty::server
