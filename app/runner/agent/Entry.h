#pragma once

#include "app/common/protocol/RunFolder.h"
#include "app/common/system/ProcessScope.h"

// The way from a freshly forked child to the user's program. The task and every Connect session take the same one.
namespace ty::runner {

struct Entry {
    run::RunFolder folder;
    run::Launch launch;
    bool isTask = false;
    std::vector<std::string> command; ///< Of a session. Empty means an interactive shell.
    run::Secrets secrets;
    bool isInsideImage = false; ///< Apptainer has been passed through.

    /// Appends an event to the run folder, with the secrets in its message masked.
    void note(run::EventType type, const std::string& message, const std::string& stage = {}) const;
};

/// Forks the task's first process, which writes to `output`.
pid_t startTask(const Entry& entry, const sys::File& output, const std::optional<sys::ProcessScope>& scope = {});

/// Changes to the job's folder, activates the environment and starts the program.
[[noreturn]] void enter(const Entry& entry);
/// The part after activation. Where `activate.d` scripts had to be sourced, the shell comes back here through the
/// runner's `enter` verb.
[[noreturn]] void startProgram(const Entry& entry);

} // namespace ty::runner
