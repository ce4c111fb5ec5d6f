#include "app/cli/support/Command.h"

namespace ty::cli {

void declareEvents(Command command)
{
    command.runs([which = command.job(), &json = command.json()](Session& session) -> Result<int> {
        const Job job = TRY(session.findJob(which.job, which.project));
        const Page<JobEvent> events = TRY(session.api().events(job.id).wait());
        QList<QStringList> rows{{"TIME", "ATTEMPT", "EVENT", "MESSAGE"}};
        for (const JobEvent& event : events.items) {
            QString what = keyOf(event.level);
            if (event.status)
                what = keyOf(*event.status);
            else if (event.line)
                what = Tr::tr("log line %1").arg(*event.line);
            rows << QStringList{timeText(event.time), QString::number(event.attempt), what,
                                job.spec.isDistributed() && !event.task.isEmpty() ? event.task + ": " + event.message
                                                                                  : event.message};
        }
        printTableOrJson(json, events.items, rows);
        return 0;
    });
}

} // namespace ty::cli
