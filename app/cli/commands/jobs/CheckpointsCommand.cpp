#include "app/cli/support/Command.h"
#include "models/presentation/ResultDetails.h"

namespace ty::cli {

void declareCheckpoints(Command command)
{
    command.runs([which = command.job(), &json = command.json()](Session& session) -> Result<int> {
        const Job job = TRY(session.findJob(which.job, which.project));
        const Page<Checkpoint> listed = TRY(session.api().checkpoints(job.id).wait());
        QList<QStringList> rows{{"SAVED", "SIZE", "STATE", "PATH", "STEP", "METRICS"}};
        for (const Checkpoint& checkpoint : listed.items) {
            QString state = "settled";
            if (!checkpoint.settled)
                state = "recent";
            else if (!checkpoint.complete)
                state = "incomplete";
            rows << QStringList{timeText(checkpoint.modifiedAt),
                                formatSize(checkpoint.bytes),
                                state,
                                checkpoint.path,
                                checkpoint.step ? QString::number(*checkpoint.step) : "-",
                                orDash(joined({checkpoint.best ? "best" : "", figuresText(checkpoint)}))};
        }
        printTableOrJson(json, listed.items, rows);
        return 0;
    });
}

} // namespace ty::cli
