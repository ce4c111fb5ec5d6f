#include "app/cli/support/Command.h"
#include "app/cli/support/Output.h"

namespace ty::cli {

void declareCheckpoints(Command command)
{
    command.runs([which = command.job(), &json = command.json()](Session& session) -> Result<int> {
        const Result<Job> job = session.findJob(which.job, which.project);
        const Result<Page<Checkpoint>> listed = job ? session.api().checkpoints(job->id).wait() : job.error();
        if (!listed)
            return listed.error();
        QList<QStringList> rows{{"SAVED", "SIZE", "STATE", "PATH"}};
        for (const Checkpoint& checkpoint : listed->items)
            rows << QStringList{timeText(checkpoint.modifiedAt), formatSize(checkpoint.bytes),
                                checkpoint.settled ? "settled" : "recent", checkpoint.path};
        json ? printJson(listed->items) : printTable(rows);
        return 0;
    });
}

} // namespace ty::cli
