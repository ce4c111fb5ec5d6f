#pragma once

#include "app/common/protocol/Cluster.h"
#include "app/common/protocol/RunFolder.h"

namespace ty::runner {

/// A runner that a supervisor has started, and the attempt that it is at.
struct ChildRunner {
    run::RunFolder folder;
    run::Launch launch;
    bool isAskedToStop = false;
    bool isAskedToPause = false;

    /// `secrets` is the serialized run::Secrets, if the launch has any.
    pid_t start(const std::string& secrets) const;
    std::optional<run::TaskResult> result() const { return run::read<run::TaskResult>(folder.result()); }
    void followRestarts();
    bool hasNewOrders();
    /// A runner that has been frozen from outside could not carry out a Stop.
    void wakeForStop(pid_t runner) const;
    bool hasClaimed() const { return sys::exists(folder.claim()); }
};

} // namespace ty::runner
