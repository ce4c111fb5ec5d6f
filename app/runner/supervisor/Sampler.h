#pragma once

#include "app/common/protocol/RunFolder.h"
#include "app/common/protocol/Samples.h"
#include "app/runner/supervisor/Clock.h"

#include <chrono>

namespace ty::runner {

/// Measures a task's processes and its GPUs, and appends to the samples file. It never blocks:
/// nvidia-smi runs as a child, and a sample that it does not answer in time has a gap for the GPUs.
class Sampler {
public:
    Sampler(const run::RunFolder& folder, const run::Launch& launch);

    Clock::time_point nextAt() const { return m_nextAt; }
    void sample(const std::vector<pid_t>& tree);
    /// For a process of the task that the runner has waited for, which /proc no longer shows.
    void addEndedCpuTime(double seconds) { m_endedCpuSeconds += seconds; }
    void finish();
    /// Whether the latest sample shows next to no use of a CPU.
    bool isIdle() const { return m_isIdle; }

    /// The running nvidia-smi, or 0. It is a child of the runner, but no part of the task.
    pid_t queryPid() const { return m_queryPid; }
    void queryReaped() { m_queryPid = 0; }
    int queryFd() const { return m_queryOutput.fd(); }
    void readQuery();

private:
    double memoryOf(const std::vector<pid_t>& tree, double residentBytes);
    void startQuery();
    void writePending();

    const run::Launch& m_launch;
    run::SampleLayout m_layout;
    sys::File m_file;
    std::int64_t m_fileBytes = 0;
    std::optional<run::Sample> m_pending;

    Clock::time_point m_startedAt = Clock::now();
    Clock::time_point m_sampledAt = m_startedAt;
    Clock::time_point m_nextAt;
    double m_cpuSeconds = 0;
    double m_endedCpuSeconds = 0;
    bool m_isIdle = false;
    double m_unsharedPart = 1;
    Clock::time_point m_measureSharingAt;

    pid_t m_queryPid = 0;
    Clock::time_point m_queryStartedAt;
    sys::File m_queryOutput;
    std::string m_queryText;
};

} // namespace ty::runner
