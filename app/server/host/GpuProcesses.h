#pragma once

#include "models/domain/spec/Resources.h"

#include <QMap>

namespace ty::server {

/// The compute processes on each GPU, by its index, without those of a desktop. Blocks while nvidia-smi runs, and
/// gives nothing if that fails.
QMap<int, QList<GpuProcess>> findGpuProcesses(const QString& nvidiaSmi);

} // namespace ty::server
