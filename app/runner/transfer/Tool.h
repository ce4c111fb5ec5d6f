#pragma once

#include "app/common/protocol/RunFolder.h"

#include <functional>
#include <optional>

namespace ty::runner {

struct ToolCall {
    std::vector<std::string> arguments; ///< The first is a key of Launch::tools.
    run::Variables variables;
    std::string input;
    /// Hears each line of the error output, and an empty one now and then.
    std::function<void(std::string_view)> listen;
    bool wantsTerminal = false; ///< Both outputs then count as error output.
};

struct ToolResult {
    int exitCode = -1;
    std::string output;
    std::vector<std::string> lastErrors;

    explicit operator bool() const { return exitCode == 0; }
    /// The line that best says why it failed, without a full stop.
    std::string complaint() const;
};

ToolResult runTool(const run::Launch& launch, const ToolCall& call);
/// Replaces this process. Returns only on failure.
void becomeTool(const run::Launch& launch, const ToolCall& call);

/// Whether a tool's complaint says that the other side could not be reached at all.
bool isOffline(const std::string& complaint);

} // namespace ty::runner
