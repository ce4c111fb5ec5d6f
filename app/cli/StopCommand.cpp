#include "app/cli/Command.h"

namespace ty::cli {

void declareStop(Command command)
{
    const QStringList& jobs = command.texts("JOB", "Ids or names", false);
    const QString& project = command.project();
    const bool& wait = command.flag("--wait", "Return only when no process of the job is left");
    const bool& atOnce = command.flag("--now", "Kill at once, with no time to save");
    const bool& discards = command.flag("--discard-checkpoints", "Remove the checkpoints once it has stopped");
    const bool& json = command.json();
    command.runs([&](Session& session) {
        QSet<QString> stoppedSweeps;
        return session.forEachJob(
            jobs + session.trailing(), project, json, [&](const Job& job, bool bySweep) -> Result<Job> {
                if (bySweep && (atOnce || discards))
                    return Error{ErrorCode::Invalid,
                                 Tr::tr("--now and --discard-checkpoints are for single jobs, and not for a sweep.")};
                if (bySweep && !stoppedSweeps.contains(job.group)) {
                    if (const Result<Page<Job>> all = session.api().stopGroup(job.group).wait(); !all)
                        return all.error();
                    stoppedSweeps << job.group;
                }
                const Result<Job> stopping =
                    (bySweep ? session.api().job(job.id) : session.api().stop(job.id, {atOnce, discards})).wait();
                return stopping && wait ? session.waitForEnd(job.id) : stopping;
            });
    });
}

} // namespace ty::cli
