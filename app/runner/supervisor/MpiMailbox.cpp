#include "app/runner/Verbs.h"

#include <algorithm>
#include <fcntl.h>
#include <map>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

// mpirun starts a daemon on each other node, and would use ssh for that, which many clusters forbid. Here it leaves the
// command in a folder, and the job's worker on that node runs it: inside the allocation, the environment and the
// container, and counted in that worker's metrics.
namespace ty::runner {
namespace {

constexpr std::chrono::milliseconds mailInterval{100};

/// What the names of the letters to a host start with. Those of an earlier attempt are dead.
std::string addressOf(const std::string& host)
{
    return sys::variable("TRAINYARD_ATTEMPT") + '@' + host.substr(0, host.find('.')) + '@';
}

} // namespace

int postMpiCommand(const std::vector<std::string>& arguments)
{
    const auto host = std::ranges::find_if(arguments, [](const std::string& word) { return !word.starts_with('-'); });
    if (host == arguments.end())
        throw std::runtime_error("mpirun has named no host.");
    std::string command;
    for (auto word = host + 1; word != arguments.end(); ++word)
        command += *word + ' ';

    const std::string mailbox = sys::variable(run::mpiMailboxVariable);
    const std::string letter =
        mailbox + '/' + addressOf(*host) + std::to_string(run::wallClockMs()) + '-' + std::to_string(::getpid());
    if (!sys::writeAtomically(letter + ".command", command))
        sys::throwLastError(letter);
    for (const auto giveUpAt = std::chrono::steady_clock::now() + std::chrono::minutes(2);;) {
        std::this_thread::sleep_for(mailInterval);
        sys::File::open(mailbox, O_RDONLY); // Makes NFS look again.
        if (const std::optional<std::string> code = sys::readSmallFile(letter + ".exit")) {
            ::unlink((letter + ".exit").c_str());
            return std::stoi(*code);
        }
        if (std::chrono::steady_clock::now() > giveUpAt && ::unlink((letter + ".command").c_str()) == 0)
            throw std::runtime_error("No worker of this job runs on " + *host + '.');
    }
}

void serveMpiCommands()
{
    const std::string address = addressOf(sys::variable("TRAINYARD_NODE"));
    for (std::map<pid_t, fs::path> running;; std::this_thread::sleep_for(mailInterval)) {
        for (const fs::directory_entry& entry : fs::directory_iterator(sys::variable(run::mpiMailboxVariable))) {
            const fs::path& letter = entry.path();
            if (letter.extension() != ".command" || !letter.filename().native().starts_with(address))
                continue;
            if (const std::optional<std::string> command = sys::readSmallFile(letter); command && fs::remove(letter))
                running[sys::spawn({"/bin/sh", "-c", *command}, {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})] = letter;
        }
        int status = 0;
        for (pid_t pid = ::waitpid(-1, &status, WNOHANG); pid > 0; pid = ::waitpid(-1, &status, WNOHANG)) {
            if (auto ended = running.extract(pid))
                sys::writeAtomically(ended.mapped().replace_extension(".exit"),
                                     std::to_string(sys::exitCodeOf(status)));
        }
    }
}

} // namespace ty::runner
