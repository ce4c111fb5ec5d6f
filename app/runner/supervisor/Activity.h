#pragma once

#include "app/common/protocol/RunFolder.h"
#include "app/runner/supervisor/Clock.h"

namespace ty::runner {

/// Tells a task's runner, from a session or a tunnel, that someone is at work.
class ActivityReport {
public:
    /// An empty path reports nothing.
    explicit ActivityReport(std::string file) : m_file(std::move(file)) {}

    void report();

private:
    std::string m_file;
    Clock::time_point m_quietUntil;
};

/// Finds when a task has been without such a report, and without work of its own, for its idle timeout.
class IdleWatch {
public:
    IdleWatch(const run::RunFolder& folder, const run::Launch& launch)
        : m_file(folder.activity()), m_timeout(launch.idleTimeoutMs)
    {
    }

    bool hasTimedOut(bool isComputing);

private:
    std::string m_file;
    std::chrono::milliseconds m_timeout;
    std::string m_lastReport; ///< Only a change counts, since another computer's clock may have written it.
    Clock::time_point m_activeAt = Clock::now();
};

} // namespace ty::runner
