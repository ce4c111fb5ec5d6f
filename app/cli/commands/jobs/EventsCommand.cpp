#include "app/cli/support/Command.h"
#include "app/cli/support/Output.h"

namespace ty::cli {

void declareEvents(Command command)
{
    command.runs([which = command.job(), &json = command.json()](Session& session) -> Result<int> {
        const Result<Job> job = session.findJob(which.job, which.project);
        const Result<Page<JobEvent>> events = job ? session.api().events(job->id).wait() : job.error();
        if (!events)
            return events.error();
        QList<QStringList> rows{{"TIME", "ATTEMPT", "EVENT", "MESSAGE"}};
        for (const JobEvent& event : events->items) {
            const QString what = event.status ? keyOf(*event.status)
                                 : event.line ? Tr::tr("log line %1").arg(*event.line)
                                              : keyOf(event.level);
            rows << QStringList{timeText(event.time), QString::number(event.attempt), what,
                                job->spec.isDistributed() && !event.task.isEmpty() ? event.task + ": " + event.message
                                                                                   : event.message};
        }
        json ? printJson(events->items) : printTable(rows);
        return 0;
    });
}

} // namespace ty::cli
