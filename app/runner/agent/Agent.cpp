#include "app/common/protocol/AccountAgent.h"
#include "app/runner/Verbs.h"

#include <set>
#include <sys/prctl.h>
#include <unistd.h>

namespace ty::runner {
namespace {

/// Variables that would change what Slurm's commands print, or overrule a job's script. Those that sites set to give
/// a default stay.
bool wouldInterfere(const std::string& name)
{
    const std::set<std::string> defaults{"SBATCH_ACCOUNT",     "SBATCH_QOS",   "SBATCH_PARTITION",
                                         "SBATCH_RESERVATION", "SBATCH_WCKEY", "SBATCH_CONSTRAINT"};
    return name.starts_with("SQUEUE_") || name.starts_with("SINFO_") || name.starts_with("SCANCEL_")
           || name.starts_with("SACCT_") || name == "SLURM_CLUSTERS"
           || (name.starts_with("SBATCH_") && !defaults.contains(name));
}

run::Reply runProgram(const run::Request& request)
{
    constexpr size_t mostOutput = 24 << 20;
    const sys::File input = sys::File::inMemory(request.text);
    std::array pipes{sys::Pipe::make(), sys::Pipe::make()};
    const pid_t pid = sys::spawn(request.words, {input.fd(), pipes[0].writeEnd.fd(), pipes[1].writeEnd.fd()}, [] {
        // A submission that is under way goes on when the connection breaks, and leaves its reply in a file.
        ::prctl(PR_SET_PDEATHSIG, 0);
        ::setsid();
    });
    pipes[0].writeEnd = {};
    pipes[1].writeEnd = {};
    std::array<std::string, 2> said;
    const auto hear = [&said](size_t stream, const std::string& bytes) {
        if (said.at(stream).size() < mostOutput)
            said.at(stream) += bytes;
    };
    const int code = sys::listenTo(pid, {pipes[0].readEnd.fd(), pipes[1].readEnd.fd()}, hear, request.number);
    return {0, {std::to_string(code), said[0], said[1]}};
}

} // namespace

int serveAsAgent()
{
    for (const auto& [name, value] : sys::ownVariables()) {
        if (wouldInterfere(name))
            ::unsetenv(name.c_str());
    }
    return run::serveAsAccountAgent(STDOUT_FILENO, [](const run::Request& request) {
        return request.verb == run::Verb::Run && !request.words.empty() ? runProgram(request) : run::perform(request);
    });
}

} // namespace ty::runner
