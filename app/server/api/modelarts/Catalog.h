#pragma once

#include "app/server/api/Route.h"
#include "app/server/api/translation/Field.h"
#include "app/server/jobs/queue/Dispatcher.h"

#include <QJsonObject>

// Flavors are compute resources, and engines are environments.
namespace ty::server::modelarts {

/// How many tasks of this size fit at once. `place` has the compute, and the cluster with its options.
int mostNodes(const RouteCall& call, const JobSpec& place, Dispatcher& dispatcher, EngineRegistry& engines);
QString flavorTypeOf(const Compute& compute);
/// `flavor_type`, `billing` and `flavor_info`.
QJsonObject flavorDetail(const RouteCall& call, const JobSpec& place, Dispatcher& dispatcher, EngineRegistry& engines);

/// Nothing if it names none.
std::optional<Environment> readEngine(const Field& engine, const RouteCall& call);
QJsonObject writeEngine(const Environment& environment, const RouteCall& call);

} // namespace ty::server::modelarts
