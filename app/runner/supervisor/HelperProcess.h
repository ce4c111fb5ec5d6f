#pragma once

#include "app/runner/agent/Entry.h"
#include "app/runner/transfer/TransferContext.h"

namespace ty::runner {

/// Blocking work for a task, such as a download, in a process group of its own. The runner stays free to answer a
/// Stop, and a crash on a damaged archive does not take it down.
class HelperProcess {
public:
    /// The process exits with 0 unless this throws.
    using Work = std::function<void(const TransferContext&)>;

    HelperProcess(const Entry& entry, const Work& work);
    HelperProcess(const HelperProcess&) = delete;
    /// Ends the work, if it is not done, and waits until all of its processes have gone.
    ~HelperProcess();

    pid_t pid() const { return m_pid; }
    /// The wait status, once it has ended. Does not wait.
    std::optional<int> poll() const;

private:
    pid_t m_pid = 0;
};

/// An exception's cause as part of a sentence, without a full stop.
std::string causeOf(const std::exception& error);

} // namespace ty::runner
