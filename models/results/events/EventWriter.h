#pragma once

#include "models/results/CurveSet.h"

namespace ty {

/// With a checksum after it, as both parts of a record have.
QByteArray withChecksum(const QByteArray& bytes);
/// The record that an event file begins with.
QByteArray versionRecord();
/// A record for each point.
QByteArray eventRecordsOf(const Curve& curve);
QByteArray recordOf(const QByteArray& event);

} // namespace ty
