#pragma once

#include "app/server/api/Route.h"
#include "app/server/jobs/queue/Dispatcher.h"

#include <QJsonObject>

namespace ty::server::modelarts {

QString phaseOf(JobStatus status, ReasonCode reason);
QStringList allPhases();

/// Every task is a worker there, whatever its role is here.
QStringList workerNames(const Job& job);

/// Of any job, however it was submitted.
QJsonObject writeJob(const Job& job, const RouteCall& call, Dispatcher& dispatcher, EngineRegistry& engines);

} // namespace ty::server::modelarts
