#pragma once

#include "app/runner/results/ResultWatch.h"
#include "app/runner/supervisor/HelperProcess.h"

namespace ty::runner {

/// Keeps the task's store up to date with the files that a ResultWatch lists. The reading is done in a helper process,
/// so that no file which a job writes can hold up or crash its runner.
class ResultRecording {
public:
    explicit ResultRecording(const Entry& entry);

    /// Starts the helper process, once there is something to record.
    void startIfDue(const ResultWatch& watch);
    pid_t pid() const { return m_helper ? m_helper->pid() : 0; }
    void reaped(int status);
    /// Records what is left, and waits for that.
    void finish(const ResultWatch& watch);

private:
    const Entry& m_entry;
    sys::File m_taskEnded; ///< An eventfd.
    bool m_hasStarted = false;
    std::optional<HelperProcess> m_helper;
};

} // namespace ty::runner
