#pragma once

#include "app/common/system/ProcessScope.h"
#include "app/runner/agent/Entry.h"
#include "app/runner/supervisor/Clock.h"
#include "app/runner/supervisor/Gang.h"

namespace ty::runner {

struct TaskContext {
    const Entry& entry;
    const sys::ProcessScope& scope;
    const sys::File& signals; ///< Delivers SIGCHLD, and the signals that ask for an end.
    Gang& gang;
    Clock::time_point costLimitAt;
};

/// Runs a prepared task, on the host or in its container, until no process of it is left and its log is on disk.
run::TaskResult runTask(const TaskContext& context);

/// Takes the signals that have arrived. Says why the task must end, if one of them or the run folder asks for that.
std::optional<run::EndCause> requestedEnd(const run::RunFolder& folder, const sys::File& signals);

} // namespace ty::runner
