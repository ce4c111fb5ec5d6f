#pragma once

#include "models/domain/spec/Resources.h"

namespace ty::server {

/// The nvidia-smi on the server's PATH, or empty.
QString findNvidiaSmi();

/// The CPUs and memory that this process may use, and the GPUs. Blocks while nvidia-smi runs.
Machine probeMachine(const QString& nvidiaSmi);

} // namespace ty::server
