#include "app/cli/BatchCommand.h"
#include "app/cli/Following.h"
#include "app/cli/Output.h"

namespace ty::cli {

void declareRerun(Command command)
{
    const BatchCommand batch(command);
    const bool& follow =
        command.flag("-f,--follow", "Print the log until the job ends, and exit 0 only if it completed");
    command.runs([batch, &follow](Session& session) -> Result<int> {
        if (follow && batch.json)
            return followWithJson();
        const Result<BatchCommand::Outcome> outcome = batch.apply(session, {JobAction::Rerun});
        if (!outcome || batch.json)
            return batch.report(outcome);
        for (const Job& job : outcome->jobs) {
            printLine(job.id, follow ? stderr : stdout); // Alone on standard output, as from submit.
            printLine(job.spec.name + ": " + keyOf(job.status()), stderr);
        }
        int exitCode = outcome->hasFailed ? 1 : 0;
        if (!follow)
            return exitCode;
        for (const Job& job : outcome->jobs) {
            const Result<int> ended = followToEnd(session, job);
            if (!ended)
                return ended.error();
            exitCode |= *ended;
        }
        return exitCode;
    });
}

} // namespace ty::cli
