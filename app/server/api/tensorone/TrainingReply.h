#pragma once

#include "app/server/api/Route.h"
#include "app/server/engines/launch/TaskOrders.h"
#include "app/server/jobs/queue/Estimator.h"
#include "models/domain/access/ServerInfo.h"
#include "models/domain/job/Estimate.h"
#include "models/results/CurveSet.h"

#include <QJsonArray>
#include <QJsonObject>

// These are for any job, however it was submitted. What is not known is null.
namespace ty::server::tensorone {

QString statusOf(JobStatus status);

/// What the answer to a submission and an entry of the list have.
QJsonObject writeBrief(const Job& job, const Estimate& estimate);
/// All of the details that need no disk.
QJsonObject writeDetails(const Job& job, std::optional<qint64> lastStep, const RouteCall& call,
                         const Estimator& estimator);
/// Of its event files. The steps of a log's curves may be epochs.
std::optional<qint64> lastStepOf(const CurveSet& set);

/// The last value of each curve, by its tag and by the vendor's name if it has one.
QJsonObject writeMetrics(const CurveSet& set);
/// The last samples, if they are recent. It blocks on the disk.
QJsonObject writeUsage(const QList<SampledTask>& tasks);
/// Those that are whole.
QJsonArray writeCheckpoints(const QList<Checkpoint>& checkpoints, const RouteCall& call, const ServerInfo& serverInfo);

} // namespace ty::server::tensorone
