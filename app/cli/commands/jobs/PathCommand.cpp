#include "app/cli/support/Command.h"

#include <QFileInfo>

namespace ty::cli {

void declarePath(Command command)
{
    const Command::JobArgument which = command.job();
    const bool& output = command.flag("--output", "Print its output folder instead");
    const bool& checkpoints = command.flag("--checkpoints", "Print its checkpoint folder instead");
    command.runs([&, which](Session& session) -> Result<int> {
        if (output && checkpoints)
            return Error{ErrorCode::Invalid, Tr::tr("Give --output or --checkpoints, not both.")};
        const Named named = TRY(session.find(which.job, which.project));
        QString Job::* folder = &Job::workFolder;
        if (output)
            folder = &Job::outputFolder;
        if (checkpoints)
            folder = &Job::checkpointFolder;
        for (const Job& job : named.jobs) {
            if ((job.*folder).isEmpty())
                return Error{ErrorCode::Conflict,
                             Tr::tr("The job was started with plain sbatch, and has no such folder.")};
            TRY(printBytes((job.*folder).toUtf8() + '\n'));
        }

        const Job& job = named.jobs.first();
        if (job.spec.isOnCluster())
            printNote(
                Tr::tr("The folder is on the cluster %1. trainctl files downloads from it.").arg(job.spec.cluster));
        else if (!session.api().locator().isPersonal())
            printNote(Tr::tr("The folder is on the server. trainctl files downloads from it."));
        else if (!job.attempts.first().startedAt && !QFileInfo::exists(job.*folder))
            printNote(Tr::tr("The folder is made when the job starts."));
        return 0;
    });
}

} // namespace ty::cli
