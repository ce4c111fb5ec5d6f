#include "app/runner/supervisor/HelperProcess.h"

#include "app/common/system/Text.h"
#include "app/runner/setup/SecretMarks.h"
#include "app/runner/supervisor/Clock.h"

#include <algorithm>
#include <chrono>
#include <csignal>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace ty::runner {
namespace {

/// The launch lacks the shell's proxy, and has the job's own only masked if that has a password.
Entry withToolSecrets(Entry entry)
{
    run::Variables& forTools = entry.launch.toolVariables;
    restoreSecretsIn(forTools, entry.secrets);
    for (const auto& variable : entry.secrets.shellVariables) {
        if (run::isNetworkSetting(variable.first))
            forTools.insert(forTools.begin(), variable);
    }
    for (auto& [name, value] : forTools) {
        const auto secret = std::ranges::find(entry.secrets.variables, name, &run::Variables::value_type::first);
        if (secret != entry.secrets.variables.end())
            value = secret->second;
    }
    return entry;
}

TransferContext contextFor(const Entry& entry)
{
    TransferContext context{entry.launch, entry.secrets};
    context.note = [&entry](run::EventType type, const std::string& message) { entry.note(type, message); };
    context.progress = [&entry, last = run::Progress{}, lastMs = std::int64_t{0}](const std::string& message,
                                                                                  double fraction) mutable {
        const auto activity = [](const std::string& text) { return text.substr(0, text.rfind("”")); };
        if (message == last.message
            || (activity(message) == activity(last.message) && run::wallClockMs() - lastMs < 400))
            return;
        last = {message, fraction};
        lastMs = run::wallClockMs();
        const std::string draft = entry.folder.progress() + ".new";
        sys::writeAll(sys::File::open(draft, O_WRONLY | O_CREAT | O_TRUNC).fd(), run::serialize(last));
        ::rename(draft.c_str(), entry.folder.progress().c_str());
    };
    return context;
}

} // namespace

HelperProcess::HelperProcess(const Entry& entry, const Work& work) : m_pid(::fork())
{
    if (m_pid < 0)
        sys::throwLastError("No process could be started");
    ::setpgid(m_pid, m_pid); // On both sides, so that it holds whichever runs first.
    if (m_pid > 0)
        return;
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    sys::setOwnMarker(entry.launch.marker);
    sys::restoreDefaultSignals();
    try {
        work(contextFor(withToolSecrets(entry)));
        ::_exit(0);
    } catch (...) { // Nothing may unwind into the runner's own frames.
        ::_exit(1);
    }
}

HelperProcess::~HelperProcess()
{
    const auto killAt = Clock::now() + 2s;
    ::kill(-m_pid, SIGTERM);
    // The runner is a subreaper, so the tools become its children when the helper process ends.
    for (pid_t ended = 0; (ended = ::waitpid(-m_pid, nullptr, WNOHANG)) >= 0;) {
        if (Clock::now() >= killAt)
            ::kill(-m_pid, SIGKILL);
        if (ended == 0)
            std::this_thread::sleep_for(5ms);
    }
}

std::optional<int> HelperProcess::poll() const
{
    int status = 0;
    return ::waitpid(m_pid, &status, WNOHANG) != 0 ? std::optional(status) : std::nullopt;
}

std::string causeOf(const std::exception& error)
{
    const auto* problem = dynamic_cast<const fs::filesystem_error*>(&error);
    if (!problem)
        return error.what();
    return problem->code().message() + (problem->path1().empty() ? "" : " at " + sys::inQuotes(problem->path1()));
}

} // namespace ty::runner
