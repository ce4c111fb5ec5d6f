#include "app/common/protocol/Restart.h"
#include "app/runner/Verbs.h"
#include "app/runner/setup/CodeCopy.h"
#include "app/runner/setup/Preparation.h"
#include "app/runner/supervisor/AttemptRun.h"
#include "app/runner/supervisor/Clock.h"

#include <csignal>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <thread>
#include <unistd.h>

namespace ty::runner {
namespace {

sys::ProcessScope scopeOf(const run::Launch& launch)
{
    return {launch.marker, launch.useCgroup ? sys::ProcessScope::cgroupFor(launch.marker) : ""};
}

bool claim(const Entry& entry)
{
    const run::Claim own{.runner = sys::ProcessId::of(::getpid()).value_or(sys::ProcessId{}),
                         .cgroup = scopeOf(entry.launch).cgroup,
                         .node = entry.launch.node,
                         .gpus = entry.launch.gpus};
    return sys::writeAtomically(entry.folder.claim(), run::serialize(own), sys::IfExists::Fail);
}

/// Before the result of the last attempt is written, so that the server never starts a second runner for this one.
std::optional<Entry> claimNext(Entry entry, const run::TaskResult& last)
{
    const run::RunFolder folder = entry.folder.inAttempt(entry.launch.attempt + 1);
    entry.launch = run::nextLaunch(entry.folder, entry.launch, last.ranMs, last.heldMs);
    entry.folder = folder;
    std::error_code showsBelow;
    fs::create_directories(folder.path, showsBelow);
    const bool isOurs = sys::writeAtomically(folder.launch(), run::serialize(entry.launch)) && claim(entry);
    return isOurs ? std::optional(entry) : std::nullopt;
}

/// Gives the next attempt, if the task restarts. `first` is the launch that was prepared.
std::optional<Entry> superviseAttempt(const Entry& entry, const run::Launch& first, const sys::File& signals)
{
    const auto startedAt = Clock::now();
    const sys::ProcessScope scope = scopeOf(entry.launch);
    scope.create();
    // Room for the result and its cause, should the task fill the disk.
    ::posix_fallocate(sys::File::open(entry.folder.reserve(), O_WRONLY | O_CREAT).fd(), 0, 64 << 10);
    ::fallocate(sys::File::open(entry.folder.events(), O_WRONLY | O_CREAT).fd(), FALLOC_FL_KEEP_SIZE, 0, 4 << 10);

    run::TaskResult result = carryOut(entry, scope, signals, entry.launch.id != first.id);
    result.heldMs = std::chrono::ceil<std::chrono::milliseconds>(Clock::now() - startedAt).count();
    scope.remove();
    ::unlink(entry.folder.reserve().c_str());
    if (!result.restarts && first.leads)
        trimCopy(first);
    if (first.isInPod) // The node may be removed as soon as the pod has ended.
        ::syncfs(sys::File::open(entry.folder.path, O_RDONLY | O_DIRECTORY).fd());
    std::optional<Entry> next = result.restarts ? claimNext(entry, result) : std::nullopt;
    result.restarts = next.has_value();
    if (!next && first.leads)
        tidyUp(first);
    // On a full disk the result is worth waiting for, unless the job is to stop.
    while (!sys::writeAtomically(entry.folder.result(), run::serialize(result))
           && (errno == ENOSPC || errno == EDQUOT)) {
        if (sys::isToldToEnd(signals) || sys::exists(entry.folder.stop()))
            break;
        std::this_thread::sleep_for(1s);
    }
    return next;
}

} // namespace

int supervise(const run::RunFolder& folder)
{
    Entry entry{.folder = folder, .launch = readLaunch(folder), .isTask = true};
    if (entry.launch.hasSecrets)
        entry.secrets = run::readSecrets(STDIN_FILENO);
    const sys::File nowhere = sys::File::open("/dev/null", O_RDWR);
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO})
        ::dup2(nowhere.fd(), stream);
    ::umask(022);

    const auto user = std::ranges::find(entry.launch.baseVariables, "USER", &run::Variables::value_type::first);
    sys::leaveSystemdUnit("trainyard-" + entry.launch.id + '-' + std::to_string(::getpid()),
                          user == entry.launch.baseVariables.end() ? "" : user->second, entry.launch.runtimeFolder);
    const sys::File signals = sys::catchSignals({SIGCHLD, SIGUSR1, SIGTERM, SIGINT, SIGHUP, SIGPIPE, SIGXFSZ});

    if (!claim(entry)) {
        if (errno == EEXIST)
            return 0;
        sys::throwLastError(folder.claim());
    }
    ::dup2(nowhere.fd(), STDERR_FILENO);
    ::prctl(PR_SET_CHILD_SUBREAPER, 1);
    for (std::optional<Entry> next = entry; next;)
        next = superviseAttempt(*next, entry.launch, signals);
    return 0;
}

} // namespace ty::runner
