#pragma once

#include <string>

namespace ty::runner {

/// Asks the job's runners to end it, or with `kills` ends all of its processes at once. Gives 0 if none was left.
int endJob(const std::string& jobFolder, bool kills);

} // namespace ty::runner
