#include "app/cli/support/Command.h"

namespace ty::cli {

void declareLogs(Command command)
{
    const Command::JobArgument which = command.job();
    const bool& follow = command.flag("-f,--follow", "Go on until the job ends, or the attempt that is given");
    const QString& task =
        command.text("--task TASK", "Print only this task's log (default: all, with the task before each line)");
    const QString& attempt = command.text("--attempt N", "Print this attempt's log (default: the latest)");
    const QString& grep = command.text("--grep REGEX", "Print only the lines that match this regular expression");
    command.runs([&, which](Session& session) -> Result<int> {
        const Job job = TRY(session.findJob(which.job, which.project));
        const int number = TRY(optionValue("--attempt", attempt, parseCount, job.current().number));
        const LogSource log{job.id, number, task};
        TRY(follow && attempt.isEmpty() ? session.followLog(log, grep) : session.printLog(log, {follow, grep}));
        return 0;
    });
}

} // namespace ty::cli
