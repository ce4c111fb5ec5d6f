#include "app/runner/results/ResultRecording.h"

#include "app/common/protocol/Masker.h"
#include "app/common/system/Text.h"
#include "app/runner/results/Provenance.h"
#include "app/runner/supervisor/Clock.h"
#include "models/readers/Store.h"

#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <thread>
#include <unistd.h>

namespace ty::runner {
namespace {

/// The helper process's work.
class StoreWriter {
public:
    StoreWriter(const Entry& entry, const ResultWatch& watch)
        : m_entry(entry), m_watch(watch), m_store(sys::File::open(entry.folder.store(), O_WRONLY | O_APPEND))
    {
    }

    void runUntil(const sys::File& taskEnded)
    {
        // Slurm signals every process of a step, and the task's last points are still to come.
        for (const int signal : {SIGTERM, SIGINT})
            std::signal(signal, SIG_IGN);
        if (hasProvenance(m_entry.launch))
            write({.provenance = provenanceOf(m_entry.launch)});
        m_extraction.add({m_entry.folder.pythonDefaults()});

        const auto sink = [this](const readers::Findings& findings) { write(findings); };
        pollfd wait = {taskEnded.fd(), POLLIN, 0};
        for (auto rest = 0ms; ::poll(&wait, 1, static_cast<int>(rest.count())) <= 0;) {
            const Clock::time_point startedAt = Clock::now();
            addNewFiles();
            if (flush())
                m_extraction.update(sink);
            // However many files there are, looking at them takes a small share of a core.
            rest = std::clamp(std::chrono::ceil<std::chrono::milliseconds>(10 * (Clock::now() - startedAt)), 250ms,
                              5000ms);
        }
        addNewFiles();
        m_extraction.finish(sink);
        if (flush() && m_hasCurves)
            ::fdatasync(m_store.fd());
    }

private:
    void addNewFiles()
    {
        for (const std::string& list : {m_entry.folder.eventFiles(), m_entry.folder.resultFiles()}) {
            const sys::File file = sys::File::openRegular(list);
            std::string paths = file.readAt(m_listed[list], file.size() - m_listed[list]);
            paths.resize(paths.rfind('\0') + 1);
            m_listed[list] += std::ssize(paths);
            for (const std::string& path : sys::split(paths, '\0'))
                m_extraction.add(m_watch.sourceFor(path, m_runNames));
        }
        const sys::File file = sys::File::openRegular(m_entry.folder.pythonEnvironment());
        if (std::string environment = file.readAt(0, 1 << 20); m_entry.launch.leads && environment != m_environment) {
            write({.provenance = provenanceIn(environment)});
            m_environment = std::move(environment);
        }
    }

    void write(readers::Findings findings)
    {
        for (auto* texts : {&findings.parameters, &findings.provenance}) {
            for (auto& [name, text] : *texts)
                text = run::Masker::apply(m_entry.secrets.masks, text);
        }
        m_hasCurves |= !findings.curves.empty();
        m_unwritten += readers::storeRecordsOf(findings);
        flush();
    }

    /// On a full disk the rest waits, so that no record is left in half.
    bool flush()
    {
        m_unwritten.erase(0, sys::writeAll(m_store.fd(), m_unwritten));
        return m_unwritten.empty();
    }

    const Entry& m_entry;
    const ResultWatch& m_watch;
    sys::File m_store;
    std::string m_unwritten;
    bool m_hasCurves = false;
    readers::Extraction m_extraction;
    readers::RunNames m_runNames;
    std::map<std::string, std::int64_t> m_listed; ///< How many bytes of each list have been taken.
    std::string m_environment;
};

} // namespace

/// The first record tells the server that this runner keeps a store.
ResultRecording::ResultRecording(const Entry& entry) : m_entry(entry), m_taskEnded(::eventfd(0, EFD_CLOEXEC))
{
    sys::writeAll(sys::File::open(entry.folder.store(), O_WRONLY | O_CREAT | O_TRUNC).fd(),
                  readers::storeRecordsOf({}));
}

void ResultRecording::startIfDue(const ResultWatch& watch)
{
    if (m_hasStarted
        || !(watch.hasListedResults() || hasProvenance(m_entry.launch)
             || sys::exists(m_entry.folder.pythonEnvironment())))
        return;
    try {
        m_helper.emplace(m_entry, [&](const TransferContext&) { StoreWriter(m_entry, watch).runUntil(m_taskEnded); });
        m_hasStarted = true;
    } catch (const std::system_error&) {
        return; // No process can be had now. The next tick tries again.
    }
}

void ResultRecording::reaped(int status)
{
    m_helper.reset();
    if (status != 0)
        m_entry.note(run::EventType::Warning, "Reading the job's result files failed, so later points are missing.");
}

void ResultRecording::finish(const ResultWatch& watch)
{
    ::eventfd_write(m_taskEnded.fd(), 1);
    startIfDue(watch);
    const Clock::time_point deadline = Clock::now() + 2min;
    while (m_helper) {
        if (const std::optional<int> status = m_helper->poll())
            reaped(*status);
        else if (Clock::now() > deadline)
            reaped(SIGKILL);
        else
            std::this_thread::sleep_for(1ms);
    }
}

} // namespace ty::runner
