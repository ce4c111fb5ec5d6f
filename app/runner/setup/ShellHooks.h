#pragma once

#include "app/common/protocol/RunFolder.h"

// A shell exits with the code of its last command, whatever failed before. The files in `shell/` report that.
namespace ty::runner {

/// The texts of those files.
extern const char* const bashHooks;
extern const char* const posixHooks;

/// Found by its usual places and not by PATH, which the job may have replaced.
std::string shellProgram();

/// The command that runs `script`, or without one `arguments`, under the hooks. Sets the variables that those need.
std::vector<std::string> withShellHooks(const run::RunFolder& folder, const std::string& script,
                                        std::vector<std::string> arguments);

/// Whether a script of the task has used `kill`, so that a background process may have been ended on purpose.
bool hasScriptKilled(const run::RunFolder& folder);

struct ShellFailure {
    int exitCode = 0;
    std::string command;
};

/// The first failure that a shell of the task has passed over, or that has ended the job's command.
std::optional<ShellFailure> reportedFailure(const run::RunFolder& folder);

/// Whether this shell had run its script to a good end before its EXIT trap used `kill`, which may hit the shell too.
bool hasFinishedBeforeKill(const run::RunFolder& folder, pid_t shell);

} // namespace ty::runner
