#pragma once

#include "app/server/jobs/actions/JobService.h"
#include "app/server/jobs/queue/Estimator.h"
#include "app/server/jobs/submit/Admission.h"
#include "models/domain/job/JobPlan.h"

namespace ty::server {

struct NewJob {
    JobSpec spec;
    QString folder;             ///< Where the job was submitted, whose project is its code unless it has any.
    Submission submission;      ///< Only its key and its series need be given.
    bool takesFreeName = false; ///< A name that is in use gets a suffix.
};

struct RerunOptions {
    QString name;  ///< The new job gets the first free name from this one on.
    QString group; ///< The new sweep that it is part of.
    QString groupName;
    QString warning; ///< Goes into its first attempt, and into the events.
};

/// The one way into the queue, for every API: new jobs, and ended ones that are to run again. What a caller stores
/// right after an answer is in the job's own transaction.
class SubmitService : public QObject {
public:
    SubmitService(JobStore& store, JobRepository& repository, JobController& controller, JobService& jobs,
                  Dispatcher& dispatcher, const Estimator& estimator, const AdmissionParts& admission, JobFiles files)
        : m_store(store), m_repository(repository), m_controller(controller), m_jobs(jobs), m_dispatcher(dispatcher),
          m_estimator(estimator), m_admission(admission), m_files(std::move(files))
    {
    }

    /// Connects to the job's cluster, checks the job, copies its code and queues it. Of a sweep, gives the first job.
    Async<Result<Job>> submit(Owner owner, Member member, NewJob job);
    /// What submit() would do. Sensitive values come back masked.
    Async<Result<JobPlan>> plan(Owner owner, Member member, NewJob job);
    /// Makes a snapshot of built-in code, of a git URL, of a folder in a data source, or of one on this computer.
    Async<Result<SnapshotInfo>> copyCode(Owner owner, Member member, JobSpec spec);
    QString freeNameFor(const QString& project, const QString& wanted) const;

    /// `warning` goes into the new attempt, and into the events.
    Result<Job> activate(const Member& member, const QString& id, const QString& warning);
    /// Makes a new job with the spec, the snapshot and the sealed values of one that has ended.
    Result<Job> rerun(const Member& member, const QString& id, const RerunOptions& options);

private:
    struct Prepared {
        NewJob job;
        Engine* engine = nullptr;
        bool hasCode = false;
    };

    enum class Copying { Skipped, Done };

    Prepared prepare(const Member& member, NewJob job) const;
    Result<Job> jobNamed(const Member& member, const QString& project, const QString& name) const;
    /// Gives the path at which the job will find the checkpoint of another job, or nothing if the copy is skipped.
    Async<Result<QString>> placeCheckpoint(Owner owner, const Member& member, const Prepared& prepared,
                                           Copying copying);
    /// With that path in place of `job:NAME`.
    Async<Result<Prepared>> withCheckpoint(Owner owner, const Member& member, Prepared prepared, Copying copying);
    JobSpec namedSpec(const NewJob& job) const;
    Async<Result<Admitted>> check(Owner owner, const Member& member, const Prepared& prepared);
    /// The job that an earlier submission with this key made, if any.
    std::optional<Result<Job>> repeated(const Member& member, const Submission& submission) const;
    Result<Job> admitAndQueue(const Member& member, const JobSpec& spec, Submission submission);
    Job add(Job job, const QByteArray& sealed, const Admission& admission, const std::optional<Reason>& wait = {});
    /// Checks a job that has ended before it runs once more, and brings its spec in line with today's rules.
    Result<> admitAgain(const Admission& admission, Job& job) const;
    void warn(Job& job, const QString& warning);
    void recordUses(const Job& job, const Library& library);

    JobStore& m_store;
    JobRepository& m_repository;
    JobController& m_controller;
    JobService& m_jobs;
    Dispatcher& m_dispatcher;
    const Estimator& m_estimator;
    AdmissionParts m_admission;
    JobFiles m_files;
};

} // namespace ty::server
