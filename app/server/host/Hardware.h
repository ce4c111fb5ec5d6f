#pragma once

#include "models/domain/spec/Resources.h"

#include <QMap>

namespace ty::server {

/// The nvidia-smi on the server's PATH, or empty.
QString findNvidiaSmi();

/// The CPUs and memory that this process may use, and the GPUs. Blocks while nvidia-smi runs.
Machine probeMachine(const QString& nvidiaSmi);

/// The compute processes on each GPU, by its index, without those of a desktop. Blocks while nvidia-smi runs, and
/// gives nothing if that fails.
QMap<int, QList<GpuProcess>> findGpuProcesses(const QString& nvidiaSmi);

} // namespace ty::server
