#pragma once

#include "app/common/protocol/RunFolder.h"

// A restart in place is the next attempt. Runners go on to it by themselves, and the server follows them there.
namespace ty::run {

/// `ranMs` counts against the time limit, and `heldMs` against the cost limit.
Launch nextLaunch(const RunFolder& folder, Launch launch, std::int64_t ranMs, std::int64_t heldMs);

std::string exportedLogName(int attempt, const std::string& task);

} // namespace ty::run
