#include "app/cli/support/BatchCommand.h"
#include "app/cli/support/Output.h"

namespace ty::cli {

void declareRerun(Command command)
{
    const BatchCommand batch(command);
    const bool& follow =
        command.flag("-f,--follow", "Print the log until the job ends, and exit 0 only if it completed");
    const bool& overwrite = command.flag("--overwrite", "Also run a job that would write over its earlier results");
    command.runs([batch, &follow, &overwrite](Session& session) -> Result<int> {
        if (follow && batch.json)
            return followWithJson();
        const Result<BatchCommand::Outcome> outcome =
            batch.apply(session, {.action = JobAction::Rerun, .overwrite = overwrite});
        if (!outcome || batch.json)
            return batch.report(outcome);
        for (const Job& job : outcome->jobs) {
            printLine(job.id, follow ? stderr : stdout); // Alone on standard output, as from submit.
            printLine(job.spec.name + ": " + keyOf(job.status()), stderr);
        }
        const int exitCode = TRY(follow ? session.followToEnd(outcome->jobs) : 0);
        return outcome->hasFailed ? 1 : exitCode;
    });
}

} // namespace ty::cli
