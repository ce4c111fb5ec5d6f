#pragma once

#include <cstdint>

namespace ty::runner {

/// Joins standard input and output to a TCP port on which a process with this marker listens, in whichever network
/// namespace that is. Throws if none does, so that a link never leads to someone else's program.
int serveTunnel(std::uint64_t marker, int port);

} // namespace ty::runner
