#pragma once

#include "app/runner/supervisor/HelperProcess.h"

namespace ty::runner {

/// Makes the task's folders, copies its code, provides its data, and builds its environment or pulls its image. A
/// failure is recorded as an event, and thrown.
void prepareTask(const Entry& entry, const TransferContext& context);

/// Writes the launch's files into the run folder. Throws if it cannot.
void writeTaskFiles(const Entry& entry);

/// Removes what a task leaves outside its own folders: links, and downloads that were cut short.
void tidyUp(const run::Launch& launch);

} // namespace ty::runner
