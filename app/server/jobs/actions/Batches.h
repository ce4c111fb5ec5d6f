#pragma once

#include "app/server/api/RouteCall.h"
#include "models/domain/job/JobBatch.h"

// A callback is dropped with the call's exchange. What it stores is in the batch's last transaction, unless the batch
// has waited for jobs to pause or resume.
namespace ty::server {

/// Checks the member's right to each job, and changes all that it can. No job starts meanwhile. Once the
/// first job has been changed the batch is finished, even if the client hangs up or the server is killed.
void applyBatch(const RouteCall& call, const JobBatch& batch, const std::function<void(const BatchResult&)>& done);
/// The same for the call's job alone. A refusal is answered here.
void applyToJob(const RouteCall& call, JobBatch batch, const std::function<void(const Job&)>& done);

/// Goes on with the batches that the last server left unfinished.
void resumeBatches(const Services& services);

Error noSuchSweep(const QString& id);

} // namespace ty::server
