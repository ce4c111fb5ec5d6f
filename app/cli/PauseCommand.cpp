#include "app/cli/Command.h"
#include "app/cli/Output.h"

namespace ty::cli {

void declarePause(Command command)
{
    const QStringList& jobs = command.texts("JOB", "Ids or names", false);
    const QString& project = command.project();
    const bool& json = command.json();
    command.runs([&](Session& session) {
        return session.forEachJob(jobs + session.trailing(), project, json, [&](const Job& job, bool bySweep) {
            Result<Job> paused =
                bySweep && job.status() != JobStatus::Running ? job : session.api().pause(job.id).wait();
            if (paused && paused->status() == JobStatus::Paused && !json)
                printLine(Tr::tr("note: %1").arg(paused->current().reason.text), stderr);
            return paused;
        });
    });
}

} // namespace ty::cli
