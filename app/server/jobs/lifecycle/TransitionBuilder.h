#pragma once

#include "app/server/jobs/lifecycle/Transition.h"

namespace ty::server {

/// The steps of which all transitions are made.
class TransitionBuilder {
public:
    TransitionBuilder(const Job& before, const Circumstances& circumstances)
        : job(before), circumstances(circumstances), m_saved(before)
    {
    }

    Attempt& attempt() { return job.current(); }
    /// Moves the job on, with an event, if the status machine allows that. A move to Queued begins a new attempt.
    void move(JobStatus status, const Reason& reason, std::optional<Time> time = {});
    /// Ends the current attempt and begins `following` in one step, so that the job itself never shows as ended.
    void tryAgain(const Reason& end, const Attempt& following);
    void takeBack();
    void addEvent(const JobEvent& event) { m_effects << event; }
    /// An event with the job's present status and reason.
    void addStatusEvent(EventLevel level, Time time);
    /// The job's stored events, followed by those of this transition.
    QList<JobEvent> history();
    Transition finish();

    Job job;
    const Circumstances& circumstances;

private:
    void begin(const Attempt& following);
    void save();

    Job m_saved;
    QList<Effect> m_effects;
    std::optional<QList<JobEvent>> m_stored;
};

// What the reports on an attempt's tasks mean.
void applyInput(TransitionBuilder& change, const seen::Tasks& tasks);
void applyInput(TransitionBuilder& change, const command::FinishAttempt& finish);
Reason preparingReason();

} // namespace ty::server
