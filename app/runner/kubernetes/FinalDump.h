#pragma once

#include "app/common/protocol/Pod.h"

#include <optional>

namespace ty::runner {

/// A line for the sidecar's output, with what the server has not fetched of the task's records, log, samples and event
/// files. Kubernetes keeps that output after the pod has ended, but only 10 MB of it. If that is too little, there is
/// no line, unless `mayCut` allows a gap in the log.
std::optional<std::string> finalDumpOf(const run::PodPlan& plan, bool mayCut);

} // namespace ty::runner
