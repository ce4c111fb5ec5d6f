#pragma once

#include "app/server/jobs/lifecycle/Dispatcher.h"
#include "app/server/jobs/queue/Estimator.h"
#include "app/server/jobs/submit/Admission.h"
#include "models/domain/job/JobPlan.h"

namespace ty::server {

struct RerunOptions {
    QString name;  ///< The new job gets the first free name from this one on.
    QString group; ///< The new sweep that it is part of.
    QString groupName;
    QString warning; ///< Goes into its first attempt, and into the events.
};

/// What users can do to jobs. A change that these functions return is durable only after the database's next commit.
class JobService : public QObject {
    Q_OBJECT
public:
    JobService(JobStore& store, JobRepository& repository, Dispatcher& dispatcher, const Estimator& estimator,
               const AdmissionParts& admission, JobFiles files);

    Result<Job> find(const QString& id) const;
    /// Another project's job is not found either.
    Result<Job> findSeenBy(const Member& member, const QString& id) const;
    QString freeNameFor(const QString& project, const QString& wanted) const;

    /// Sensitive values come back masked.
    /// Without `foresees` there is only the spec and its command line.
    Result<JobPlan> plan(const Member& member, const JobSpec& spec, bool foresees) const;
    /// If the spec has code, it must have its snapshot by now. Of a sweep, gives the first job.
    Result<Job> submit(const Member& member, const JobSpec& spec, Submission submission);
    /// The job that an earlier submission with this key made, if any.
    std::optional<Result<Job>> repeated(const Submission& submission) const;

    Result<Job> describe(const QString& id, const QString& description);
    Result<Job> stop(const QString& id, const StopOptions& options = {});

    /// As part of a Stop of its whole sweep. The caller holds the queue.
    Job stopWithSweep(Job job);
    /// `warning` goes into the new attempt, and into the events.
    Result<Job> activate(const Member& member, const QString& id, const QString& warning);
    /// Asks the tasks of a job to freeze, or to go on. Its status follows once they have.
    Result<Job> setPaused(const QString& id, bool isPaused);
    /// Makes a new job with the spec, the snapshot and the sealed values of one that has ended.
    Result<Job> rerun(const Member& member, const QString& id, const RerunOptions& options);

    /// The job, if the action applies to it now.
    Result<Job> findFor(JobAction action, const QString& id) const;

private:
    void end(Job& job);
    /// Checks a job that has ended before it runs once more, and brings its spec in line with today's rules.
    Result<> admitAgain(const Admission& admission, Job& job) const;
    void warn(Job& job, const QString& warning);
    void recordUses(const Job& job, const Library& library);

    JobStore& m_store;
    JobRepository& m_repository;
    Dispatcher& m_dispatcher;
    const Estimator& m_estimator;
    AdmissionParts m_admission;
    JobFiles m_files;
};

} // namespace ty::server
