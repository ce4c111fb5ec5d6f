#pragma once

#include "app/server/jobs/queue/Dispatcher.h"

namespace ty::server {

/// Finds jobs, and has what users can do to unfinished ones. A change is durable only after the database's next commit.
class JobService : public QObject {
    Q_OBJECT

public:
    JobService(const JobStore& store, JobRepository& repository, JobController& controller, Dispatcher& dispatcher)
        : m_store(store), m_repository(repository), m_controller(controller), m_dispatcher(dispatcher)
    {
    }

    Result<Job> find(const QString& id) const;
    /// Another project's job is not found either.
    Result<Job> findSeenBy(const Member& member, const QString& id) const;
    /// The job, if the action applies to it now.
    Result<Job> findFor(JobAction action, const QString& id) const;
    /// Answers once the condition holds or the job is gone, or else after `timeout`.
    Deferred<bool> reaches(const QString& id, const std::function<bool(const Job&)>& condition, Duration timeout) const;

    Result<Job> describe(const QString& id, const QString& description);
    Result<Job> stop(const QString& id, const StopOptions& options = {});
    /// As part of a Stop of its whole sweep. The caller holds the queue.
    Job stopWithSweep(const Job& job);
    /// Asks the tasks of a job to freeze, or to go on. Its status follows once they have.
    Result<Job> setPaused(const QString& id, bool isPaused);

private:
    const JobStore& m_store;
    JobRepository& m_repository;
    JobController& m_controller;
    Dispatcher& m_dispatcher;
};

} // namespace ty::server
