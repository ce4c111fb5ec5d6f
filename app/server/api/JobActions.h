#pragma once

#include "app/server/api/Route.h"

// What the routes of every dialect do to jobs. A callback is dropped with the call's exchange.
namespace ty::server {

using JobDone = std::function<void(const Result<Job>&)>;

struct NewJob {
    JobSpec spec;
    QString folder;             ///< Where the job was submitted, whose project is its code unless it has any.
    Submission submission;      ///< Only its key need be given.
    bool takesFreeName = false; ///< A name that is in use gets a suffix.
    /// What it stores is in the job's own transaction.
    JobDone done;
    /// If set, nothing is submitted, and `done` hears only of a refusal.
    std::function<void(const JobPlan&)> onlyPlanned;
};

/// Connects to the job's cluster, checks it, copies its code and submits it.
Result<> submitJob(const RouteCall& call, NewJob job);
/// Makes a snapshot of built-in code, of a git URL, of a folder in a data source, or of one on this computer.
void copyCode(const RouteCall& call, const JobSpec& spec, const std::function<void(const Result<SnapshotInfo>&)>& done);

Result<Job> stopJob(const Services& services, const Caller& caller, const QString& id, const StopOptions& options);

// These are about the call's job.

/// Calls back once a change has made the condition true, or after a while with the job as it is.
void awaitJob(const RouteCall& call, const std::function<bool(const Job&)>& condition, Duration patience,
              const JobDone& done);
/// Calls back once the tasks have obeyed, so that the job's status is true, or after a few seconds.
Result<> setPaused(const RouteCall& call, bool isPaused, const JobDone& done);
Result<Job> stopJob(const RouteCall& call, const StopOptions& options = {});

/// Blocks on the disk.
QList<Checkpoint> checkpointsOf(const Job& job, const Account& account);

/// Newest first. `isWanted` is called on another thread. A failure is answered here.
void findHeadings(const RouteCall& call, const QStringList& projects,
                  const std::function<bool(const JobHeading&)>& isWanted,
                  const std::function<void(const QList<JobHeading>&)>& done);

} // namespace ty::server
