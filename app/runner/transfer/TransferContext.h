#pragma once

#include "app/common/protocol/RunFolder.h"

#include <functional>

// What prepares and exports a task's data blocks, runs in a process of its own, and throws a sentence when it fails.
namespace ty::runner {

struct TransferContext {
    const run::Launch& launch;
    const run::Secrets& secrets;
    /// The fraction is negative while the total is unknown. May be called very often.
    std::function<void(const std::string& message, double fraction)> progress = [](const std::string&, double) {};
    std::function<void(run::EventType type, const std::string& message)> note = [](run::EventType, const std::string&) {
    };

    /// Null for an empty name.
    const run::Login* login(const std::string& credential) const;
    /// With the signature that is masked in the launch.
    std::string locationOf(const run::Source& source) const;
    /// "Downloading “x”: 1.2 GiB of 3 GiB."
    void reportBytes(const std::string& activity, std::int64_t done, std::int64_t total) const;
};

} // namespace ty::runner
