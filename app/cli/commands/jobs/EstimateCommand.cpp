#include "app/cli/support/Command.h"
#include "models/presentation/EstimateDetails.h"

namespace ty::cli {

void declareEstimate(Command command)
{
    command.runs([which = command.job(), &json = command.json()](Session& session) -> Result<int> {
        const Job job = TRY(session.findJob(which.job, which.project));
        const Estimate estimate = TRY(session.api().estimate(job.id).wait());
        QList<QStringList> rows{{Tr::tr("Status"), keyOf(job.status())}};
        if (hasEnded(job.status()))
            rows << QStringList{Tr::tr("Duration"),
                                formatDuration(std::chrono::seconds(estimate.durationSeconds.value_or(0)))};
        rows << rowsOf(estimateDetails(estimate, job.status()));
        printTableOrJson(json, estimate, rows);
        return 0;
    });
}

} // namespace ty::cli
