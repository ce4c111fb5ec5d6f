#pragma once

#include "app/common/system/Child.h"

#include <functional>

// Runs the scripts in `shell/` that install packages, and says why one has failed.
namespace ty::runner {

/// The texts of `build.sh` and `add.sh`, each after `tools.sh`.
extern const char* const buildScript;
extern const char* const addScript;

struct Installation {
    const char* script = nullptr;
    /// Sets the variables and the folder, in the script's process.
    std::function<void()> prepare;
    /// Hears each line, as it should stand in the task's log.
    std::function<void(const std::string& line)> log;
    /// Hears what the script is busy with.
    std::function<void(const std::string& step)> progress = [](const std::string&) {};
};

/// Throws the cause if it fails.
void install(const Installation& installation);

/// The words of uv, pip, conda, micromamba or pixi that name the package and what is wrong with it.
std::string installErrorIn(const std::vector<std::string>& lines);

} // namespace ty::runner
