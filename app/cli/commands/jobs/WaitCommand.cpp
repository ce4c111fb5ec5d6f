#include "app/cli/support/Command.h"

namespace ty::cli {

void declareWait(Command command)
{
    const Command::JobArgument which = command.job();
    const QString& timeout = command.text("--timeout DURATION", "Give up after this long, such as 30s, and exit 124");
    const bool& json = command.json();
    command.runs([&, which](Session& session) -> Result<int> {
        const Duration longestWait = TRY(optionValue("--timeout", timeout, parseDuration));
        Named named = TRY(session.find(which.job, which.project));
        auto& [jobs, isSweep] = named;
        const Time deadline = now() + longestWait;
        int exitCode = 0;
        for (Job& job : jobs) {
            const Duration left =
                !isSweep || longestWait == Duration(0) ? longestWait : std::max(deadline - now(), Duration(1));
            const Result<Job> ended = session.waitForEnd(job.id, left);
            if (!ended) {
                printError(ended.error());
                return ended.error().code == ErrorCode::Cancelled ? 124 : 1;
            }
            job = *ended;
            const bool completed = job.status() == JobStatus::Completed;
            exitCode = completed ? exitCode : 1;
            if (!json)
                reportEnd(job, completed ? stdout : stderr);
        }
        if (json && isSweep)
            printJson(jobs);
        else if (json)
            printJson(jobs.first());
        return exitCode;
    });
}

} // namespace ty::cli
