#pragma once

#include "models/results/CurveSet.h"

namespace ty {

/// The record that an event file begins with.
QByteArray versionRecord();
/// A record for each point.
QByteArray eventRecordsOf(const Curve& curve);

} // namespace ty
