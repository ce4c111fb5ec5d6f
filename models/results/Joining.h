#pragma once

#include "models/results/CurveMerger.h"

namespace ty {

/// Leaves one curve of a metric that several sources have. That is the first source's, in the order of CurveSource. A
/// source that lags behind is continued by another, if both agree on its last point.
QList<CurveMerger::Part> joinSources(const QList<CurveMerger::Part>& parts);

} // namespace ty
