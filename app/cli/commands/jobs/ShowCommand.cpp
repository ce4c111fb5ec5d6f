#include "app/cli/support/Command.h"
#include "models/presentation/EstimateDetails.h"

namespace ty::cli {
namespace {

void printJob(Session& session, const Job& job)
{
    QList<QStringList> rows{{Tr::tr("Name"), job.spec.name},
                            {Tr::tr("Status"), keyOf(job.status())},
                            {Tr::tr("Reason"), job.current().reason.text}};
    if (job.stale)
        rows << QStringList{Tr::tr("Stale"),
                            Tr::tr("%1 cannot be reached, so this is what was last known.").arg(job.spec.cluster)};
    if (const QString progress = job.summary().progressText(now()); !progress.isEmpty())
        rows << QStringList{
            Tr::tr("Progress"),
            progress
                + (job.progress.lossTag.isEmpty() ? "" : " · " + job.progress.lossTag + ' ' + job.progress.lossText())};
    if (const auto viewer = job.spec.tensorboard == true
                                ? session.api().openViewer({.jobs = {job.id}, .start = false}).wait()
                                : Error{})
        rows << QStringList{viewer->title, viewer->url};
    const Result<Estimate> estimate = session.api().estimate(job.id).wait();
    rows << rowsOf((estimate ? estimateDetails(*estimate, job.status()) : QList<Detail>()) + jobDetails(job));
    printTable(rows);

    QList<QStringList> tasks{{"TASK", "STATUS", "NODE", "GPUS", "PID", "EXIT"}};
    for (const Task& task : job.current().tasks)
        tasks << QStringList{
            task.name,      keyOf(task.status), task.node, task.gpuText(), task.pid ? QString::number(*task.pid) : "-",
            task.exitText()};
    QList<QStringList> attempts{{"ATTEMPT", "STATUS", "STARTED", "ENDED", "REASON"}};
    for (const Attempt& attempt : job.attempts)
        attempts << QStringList{QString::number(attempt.number), keyOf(attempt.status), timeText(attempt.startedAt),
                                timeText(attempt.endedAt), joined({attempt.reason.text, attempt.figuresText()})};
    for (const QList<QStringList>& table : {tasks, attempts}) {
        if (table.size() > 1) {
            printLine({});
            printTable(table);
        }
    }
}

} // namespace

void declareShow(Command command)
{
    command.runs([which = command.job(), &json = command.json()](Session& session) -> Result<int> {
        const Job job = TRY(session.findJob(which.job, which.project));
        if (json)
            printJson(job);
        else
            printJob(session, job);
        return 0;
    });
}

} // namespace ty::cli
