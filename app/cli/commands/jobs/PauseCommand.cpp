#include "app/cli/support/BatchCommand.h"
#include "app/cli/support/Output.h"

namespace ty::cli {

void declarePause(Command command)
{
    command.runs([batch = BatchCommand(command)](Session& session) {
        const Result<BatchCommand::Outcome> outcome = batch.apply(session, {JobAction::Pause});
        if (outcome && !batch.json) {
            const auto paused = std::ranges::find(outcome->jobs, JobStatus::Paused, &Job::status);
            if (paused != outcome->jobs.end())
                printNote(paused->current().reason.text);
        }
        return batch.report(outcome);
    });
}

} // namespace ty::cli
