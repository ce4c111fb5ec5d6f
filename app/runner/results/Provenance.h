#pragma once

#include "app/runner/agent/Entry.h"
#include "models/readers/Findings.h"

namespace ty::runner {

/// Whether provenanceOf() would have anything to look up.
bool hasProvenance(const run::Launch& launch);
/// The commit and the uncommitted changes, the GPUs and their driver. It runs git and nvidia-smi.
readers::ByName<std::string> provenanceOf(const run::Launch& launch);
/// The Python, the CUDA and the packages, from the text that `trainyard_recording.py` writes.
readers::ByName<std::string> provenanceIn(const std::string& environment);

} // namespace ty::runner
