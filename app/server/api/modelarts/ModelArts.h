#pragma once

#include "app/server/api/Router.h"

// The training API of ModelArts, version 2. docs/cloud-apis.md lists how it differs from the vendor's.
namespace ty::server::modelarts {

const Dialect& dialect();

/// The topic of its notes.
inline constexpr QLatin1String topic("modelarts");

Route tokenRoute();
QList<Route> catalogRoutes();
QList<Route> algorithmRoutes();
QList<Route> trainingJobRoutes();
Route searchRoute();
QList<Route> watchingRoutes();

} // namespace ty::server::modelarts
