#include "app/runner/Verbs.h"
#include "app/runner/kubernetes/FinalDump.h"
#include "app/runner/kubernetes/PeerLink.h"

#include "app/runner/supervisor/Clock.h"
#include <chrono>
#include <csignal>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ty::runner {
namespace {

// A pod holds its GPUs for as long as the sidecar waits for the server.
constexpr auto startTimeout = 10min;
constexpr auto endTimeout = 20s;
constexpr auto gapTimeout = 1h;

class Sidecar {
public:
    int run()
    {
        while (!m_link || !m_link->isComplete()) {
            if (m_isToldToEnd || hasTaskEnded() || silence() > startTimeout) {
                sys::createFile(run::pod::abandoned);
                return m_isToldToEnd ? 0 : run::pod::gaveUp;
            }
            if (!m_plan)
                m_plan = run::read<run::PodPlan>(run::pod::plan);
            if (m_plan && !m_link)
                m_link.emplace(*m_plan);
            rest();
        }
        sys::createFile(run::pod::go);
        while (!hasTaskEnded() && (!m_isToldToEnd || sys::exists(run::pod::life)))
            rest();

        if (const run::RunFolder own = presentFolderOf(*m_plan, m_plan->launch.task); !sys::exists(own.result()))
            sys::createFile(own.lost());
        awaitCollection(endTimeout);
        std::optional<std::string> finalDump = finalDumpOf(*m_plan, false);
        if (!finalDump && !m_plan->isOnVolume) {
            awaitCollection(m_isToldToEnd ? 0s : gapTimeout);
            finalDump = finalDumpOf(*m_plan, true);
        }
        sys::writeAll(STDOUT_FILENO, finalDump.value_or(""));
        return 0;
    }

private:
    static bool hasTaskEnded()
    {
        const sys::File life = sys::File::open(run::pod::life, O_RDONLY);
        return life && ::flock(life.fd(), LOCK_SH | LOCK_NB) == 0;
    }

    /// The time since the server's last sign of life.
    std::chrono::seconds silence() const
    {
        struct stat status = {};
        ::stat(run::pod::fetched, &status);
        return std::chrono::seconds(std::time(nullptr) - std::max(status.st_mtime, m_startedAt));
    }

    void rest()
    {
        m_isToldToEnd |= sys::waitForEndSignal(m_signals, m_plan && m_plan->hosts.empty() ? 200 : 50);
        if (m_link)
            m_link->proceed();
    }

    void awaitCollection(std::chrono::seconds timeout)
    {
        do {
            rest();
        } while (!m_link->isSettled() || (!sys::exists(run::pod::collected) && silence() < timeout));
    }

    sys::File m_signals = sys::catchSignals({SIGTERM, SIGINT});
    std::time_t m_startedAt = std::time(nullptr);
    std::optional<run::PodPlan> m_plan;
    std::optional<PeerLink> m_link;
    bool m_isToldToEnd = false;
};

} // namespace

int keepPod()
{
    std::signal(SIGPIPE, SIG_IGN);
    return Sidecar().run();
}

} // namespace ty::runner
