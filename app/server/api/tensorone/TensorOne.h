#pragma once

#include "app/server/api/Router.h"

// The training API of TensorOne, version 2. docs/cloud-apis.md lists how it differs from the vendor's.
namespace ty::server::tensorone {

const Dialect& dialect();

/// The topic of its notes.
inline constexpr QLatin1String topic("tensorone");

QList<Route> trainingRoutes();
Route datasetRoute();

} // namespace ty::server::tensorone
