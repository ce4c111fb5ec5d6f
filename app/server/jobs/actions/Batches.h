#pragma once

#include "app/server/access/AuditLog.h"
#include "app/server/jobs/actions/BatchJournal.h"
#include "app/server/jobs/actions/JobTrash.h"
#include "app/server/jobs/submit/SubmitService.h"

namespace ty::server {

/// Carries out an action on many jobs, or on one. No job starts meanwhile. Once the first job has been changed a batch
/// is finished, even if its client hangs up or the server is killed.
class Batches : public QObject {
public:
    struct Parts {
        Database& database;
        JobStore& store;
        JobRepository& repository;
        JobService& jobs;
        SubmitService& submits;
        JobTrash& trash;
        Dispatcher& dispatcher;
        EngineRegistry& engines;
        const Snapshots& snapshots;
        const MemberStore& members;
        AuditLog& audit;
    };

    /// Goes on with the batches that the last server left unfinished.
    explicit Batches(const Parts& parts);

    /// Checks the member's right to each job, and changes all that it can. It answers before its last commit.
    Call<BatchResult> apply(const Member& member, const Caller& caller, const JobBatch& batch);
    /// The same for one job, whose refusal is the error.
    Async<Result<Job>> applyToJob(Owner owner, Member member, Caller caller, QString id, JobBatch batch);

private:
    /// `done` is empty for a batch that is resumed.
    Async<> carryOut(Member member, BatchPlan plan, Owner client, Call<BatchResult>::Done done);
    void resume(BatchPlan plan);

    Parts m_parts;
};

Result<Job> stopJob(JobService& jobs, AuditLog& audit, const Caller& caller, const QString& id,
                    const StopOptions& options = {});
Error noSuchSweep(const QString& id);

} // namespace ty::server
