#include "app/cli/support/Command.h"

namespace ty::cli {

void declareCheckpoints(Command command)
{
    command.runs([which = command.job(), &json = command.json()](Session& session) -> Result<int> {
        const Job job = TRY(session.findJob(which.job, which.project));
        const Page<Checkpoint> listed = TRY(session.api().checkpoints(job.id).wait());
        QList<QStringList> rows{{"SAVED", "SIZE", "STATE", "PATH"}};
        for (const Checkpoint& checkpoint : listed.items)
            rows << QStringList{timeText(checkpoint.modifiedAt), formatSize(checkpoint.bytes),
                                checkpoint.settled ? "settled" : "recent", checkpoint.path};
        printTableOrJson(json, listed.items, rows);
        return 0;
    });
}

} // namespace ty::cli
