#pragma once

#include "app/runner/transfer/Tool.h"

namespace ty::runner {

/// Where the runner's own program is inside a container.
constexpr const char* containedRunner = "/.trainyard-runner";

/// What podman or docker can do on this computer.
struct RuntimeDetails {
    bool isRootless = false;
    bool limitsCpus = true;
    bool limitsMemory = true;

    /// Asks the runtime. Throws if it does not work.
    static RuntimeDetails of(const run::Launch& launch);
};

std::string containerName(const run::Launch& launch);

/// For podman, docker and Apptainer alike.
std::vector<std::string> mountOptions(const run::Launch& launch, const run::RunFolder& folder,
                                      const std::string& runnerProgram);

/// The command that runs the launch's image, with the runner's `init` verb as its first process. Every folder of the
/// job has the same path inside as outside.
std::vector<std::string> runCommand(const run::Launch& launch, const run::RunFolder& folder,
                                    const RuntimeDetails& details, const std::string& runnerProgram);

} // namespace ty::runner
