#pragma once

#include <string>

namespace ty::runner {

/// The `source` verb, for the server. Standard input holds the secrets, and a launch with one source. `test` prints
/// what is there. `checkout` puts a repository or a bucket's folder into the launch's working folder, and prints the
/// commit. `send` writes the source to standard output, for a pod.
int serveSource(const std::string& action);

} // namespace ty::runner
