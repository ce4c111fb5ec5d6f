#pragma once

#include "app/common/protocol/Cluster.h"

namespace ty::runner {

/// The `ssh-master` verb: holds the one connection to a login host until standard input ends. It speaks in frames.
/// Output has the connection's socket once that is up, ErrorOutput a question of ssh's, Input the answer, and Failure
/// what ssh said as it ended.
int holdConnection(const run::Gateway& gateway);

/// Set for ssh's askpass program, which is the runner too.
constexpr const char* askpassVariable = "TRAINYARD_ASKPASS";

/// Passes ssh's question to the runner that holds the connection, and prints the answer.
int passQuestion(const std::string& question);

} // namespace ty::runner
