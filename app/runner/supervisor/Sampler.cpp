#include "app/runner/supervisor/Sampler.h"

#include "app/common/protocol/NvidiaSmi.h"

#include <algorithm>
#include <csignal>
#include <fcntl.h>
#include <sys/prctl.h>
#include <system_error>
#include <unistd.h>

namespace ty::runner {
namespace {

// Denser at first, so that a short job has charts too.
constexpr auto firstSampleAfter = 500ms;
constexpr auto earlyInterval = 1000ms;
constexpr auto earlyPeriod = 1min;
constexpr auto steadyInterval = 2000ms;
constexpr auto queryTimeout = 20s;

} // namespace

Sampler::Sampler(const run::RunFolder& folder, const run::Launch& launch)
    : m_launch(launch), m_layout{static_cast<std::uint32_t>(launch.gpus.size()), steadyInterval.count()},
      m_file(sys::File::open(folder.samples(), O_WRONLY | O_CREAT)), m_nextAt(m_startedAt + firstSampleAfter)
{
}

void Sampler::sample(const std::vector<pid_t>& tree)
{
    writePending();
    const Clock::time_point at = Clock::now();
    double cpuSeconds = m_endedCpuSeconds;
    double residentBytes = 0;
    for (const pid_t pid : tree) {
        const sys::ProcessStat stat = sys::statOf(pid).value_or(sys::ProcessStat{});
        cpuSeconds += stat.cpuSeconds;
        residentBytes += static_cast<double>(stat.residentBytes);
    }

    run::Sample sample{.timeMs = run::wallClockMs(), .memoryBytes = static_cast<float>(memoryOf(tree, residentBytes))};
    // The sum falls when a process ends between the reading of its parent and its own. That moment is a gap.
    if (tree.empty())
        sample.memoryBytes = run::missingValue;
    else if (cpuSeconds >= m_cpuSeconds - 0.05)
        sample.cores = static_cast<float>(std::max(0.0, cpuSeconds - m_cpuSeconds)
                                          / std::chrono::duration<double>(at - m_sampledAt).count());
    m_isIdle = sample.cores < 0.05F;
    m_cpuSeconds = cpuSeconds;
    m_sampledAt = at;
    m_nextAt = at + (at - m_startedAt < earlyPeriod ? earlyInterval : steadyInterval);
    m_pending = sample;

    if (m_launch.gpus.empty())
        writePending();
    else if (m_queryPid == 0)
        startQuery();
    else if (at - m_queryStartedAt > queryTimeout)
        ::kill(-m_queryPid, SIGKILL);
}

/// Data loaders fork, so a sum of resident sizes counts shared pages many times. Proportional sizes do not, but they
/// take the kernel milliseconds per gigabyte. So their ratio is measured only as often as a small time budget allows.
double Sampler::memoryOf(const std::vector<pid_t>& tree, double residentBytes)
{
    if (tree.size() <= 1 || residentBytes <= 0)
        return residentBytes;
    if (const Clock::time_point begun = Clock::now(); begun >= m_measureSharingAt) {
        double proportional = 0;
        for (const pid_t pid : tree) {
            const auto kibibytes = sys::readLabelledNumber(sys::procPath(pid) + "/smaps_rollup", "Pss:");
            proportional += static_cast<double>(
                kibibytes ? *kibibytes * 1024 : sys::statOf(pid).value_or(sys::ProcessStat{}).residentBytes);
        }
        m_unsharedPart = std::min(1.0, proportional / residentBytes);
        m_measureSharingAt = begun + (Clock::now() - begun) * 500;
    }
    return residentBytes * m_unsharedPart;
}

void Sampler::startQuery()
{
    sys::Pipe pipe = sys::Pipe::make();
    std::vector<std::string> command = run::nvidiaSmiArguments();
    command.insert(command.begin(), m_launch.nvidiaSmi);
    try {
        m_queryPid = sys::spawn(command, {STDIN_FILENO, pipe.writeEnd.fd(), STDERR_FILENO}, [] {
            ::setpgid(0, 0);
            ::prctl(PR_SET_PDEATHSIG, SIGKILL);
        });
    } catch (const std::system_error&) { // Out of processes, which must not end the task.
        return;
    }
    m_queryStartedAt = Clock::now();
    m_queryOutput = std::move(pipe.readEnd);
    m_queryText.clear();
}

void Sampler::readQuery()
{
    if (sys::readSome(m_queryOutput.fd(), m_queryText) != 0 && m_queryText.size() < (1 << 20))
        return;
    m_queryOutput = {};
    if (!m_pending)
        return;
    const std::vector<run::GpuReport> reports = run::parseNvidiaSmi(m_queryText);
    const auto stored = [](std::optional<double> value) {
        return value ? static_cast<float>(*value) : run::missingValue;
    };
    for (const int index : m_launch.gpus) {
        run::GpuSample& gpu = m_pending->gpus.emplace_back();
        if (const auto report = std::ranges::find(reports, index, &run::GpuReport::index); report != reports.end())
            gpu = {stored(report->percent), stored(report->usedBytes), stored(report->totalBytes)};
    }
    writePending();
}

void Sampler::finish()
{
    writePending();
    if (m_queryPid != 0)
        ::kill(-m_queryPid, SIGKILL);
}

void Sampler::writePending()
{
    if (!m_pending)
        return;
    const std::string bytes = (m_fileBytes == 0 ? m_layout.header() : "") + m_layout.encode(*m_pending);
    m_pending.reset();
    // After a short write, on a full disk, the next record goes to the same place, so records stay aligned.
    if (::pwrite(m_file.fd(), bytes.data(), bytes.size(), m_fileBytes) == std::ssize(bytes))
        m_fileBytes += std::ssize(bytes);
}

} // namespace ty::runner
