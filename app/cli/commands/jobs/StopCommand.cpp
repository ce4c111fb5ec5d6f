#include "app/cli/support/BatchCommand.h"
#include "app/cli/support/Output.h"

namespace ty::cli {

void declareStop(Command command)
{
    const BatchCommand batch(command);
    const bool& wait = command.flag("--wait", "Return only when no process of the job is left");
    const bool& atOnce = command.flag("--now", "Kill at once, with no time to save");
    const bool& discards = command.flag("--discard-checkpoints", "Remove the checkpoints once it has stopped");
    command.runs([&, batch](Session& session) {
        Result<BatchCommand::Outcome> outcome = batch.apply(session, {JobAction::Stop, {}, atOnce, discards});
        if (!outcome || !wait)
            return batch.report(outcome);
        for (Job& job : outcome->jobs) {
            if (hasEnded(job.status()))
                continue;
            if (const Result<Job> ended = session.waitForEnd(job.id)) {
                job = *ended;
            } else {
                printError(ended.error(), job.spec.name);
                outcome->hasFailed = true;
            }
        }
        return batch.report(outcome);
    });
}

} // namespace ty::cli
