#pragma once

#include "app/common/protocol/RunFolder.h"
#include "app/runner/transfer/TransferContext.h"

// Apptainer has no daemon and hides no process, so a task under it is supervised like one on the host.
namespace ty::runner {

/// Makes sure that the image's file is there, as its pull policy says. All nodes share that file.
void obtainImageFile(const TransferContext& context);

/// What goes before the runner's own arguments, to run it inside the image.
std::vector<std::string> apptainerCommand(const run::Launch& launch, const run::RunFolder& folder);

} // namespace ty::runner
