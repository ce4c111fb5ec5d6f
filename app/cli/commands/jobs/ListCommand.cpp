#include "app/cli/support/Command.h"
#include "models/presentation/Csv.h"

#include <deque>

namespace ty::cli {
namespace {

void printCsv(const QList<Job>& jobs)
{
    std::deque<JobSummary> summaries;
    QList<const JobSummary*> rows;
    for (const Job& job : jobs)
        rows << &summaries.emplace_back(job.summary());
    std::ignore = printBytes(jobsCsv(rows, now()));
}

void printJobs(const QList<Job>& jobs)
{
    QList<QStringList> rows{{"ID", "NAME", "PROJECT", "STATUS", "COMPUTE", "DURATION", "PROGRESS OR REASON"}};
    for (const Job& job : jobs) {
        const JobSummary summary = job.summary();
        const std::optional<Duration> runTime = summary.runTime(now());
        rows << QStringList{job.id,
                            summary.name,
                            summary.project,
                            keyOf(summary.status),
                            describeResources(summary.resources, summary.gpuType),
                            runTime ? formatDuration(*runTime) : "-",
                            (job.stale ? Tr::tr("(stale) ") : QString()) + summary.progressOrReason()};
    }
    if (std::ranges::any_of(jobs, [](const Job& job) { return job.spec.isOnCluster(); })) {
        rows.first().insert(4, "CLUSTER");
        for (qsizetype i = 0; i < jobs.size(); ++i) {
            const QString id = jobs[i].current().schedulerId;
            rows[i + 1].insert(4, jobs[i].spec.cluster + (id.isEmpty() ? id : ':' + id)
                                      + (jobs[i].external ? "(sbatch)" : ""));
        }
    }
    // Only on a team server do jobs have an account, and different owners.
    for (qsizetype i = 0; !jobs.isEmpty() && !jobs.first().account.isEmpty() && i < rows.size(); ++i)
        rows[i].insert(3, i == 0 ? "OWNER" : jobs[i - 1].owner);
    printTable(rows, true);
}

void printDeletedJobs(const QList<Job>& jobs)
{
    QList<QStringList> rows{{"ID", "NAME", "PROJECT", "OWNER", "STATUS", "DELETED", "KEPT UNTIL"}};
    for (const Job& job : jobs)
        rows << QStringList{job.id,
                            job.spec.name,
                            job.spec.project,
                            job.owner,
                            keyOf(job.status()),
                            timeText(job.deletedAt),
                            timeText(job.purgeAt)};
    printTable(rows);
}

/// Only the jobs at the queue's front give it as their reason.
void notePause(Session& session, const QList<Job>& jobs)
{
    const auto waitsHere = [](const Job& job) { return job.status() == JobStatus::Queued && !job.spec.isOnCluster(); };
    if (const auto server = std::ranges::any_of(jobs, waitsHere) ? session.api().serverInfo().wait() : Error{};
        server && server->machine.queuePaused)
        printNote(Tr::tr("The queue is paused, so nothing that waits in it starts."));
}

} // namespace

void declareList(Command command)
{
    const QString& project = command.text("--project NAME", "List only the jobs of this project");
    const QString& status = command.text("--status LIST", "List only these statuses, such as running,queued");
    const QString& limit = command.text("--limit N", "List at most this many jobs");
    const bool& deleted = command.flag("--deleted", "List the jobs in the trash instead");
    const bool& json = command.json();
    const bool& csv = command.flag("--csv", "Print CSV, for a spreadsheet");
    command.runs([&](Session& session) -> Result<int> {
        const int most = TRY(optionValue("--limit", limit, parseCount, std::numeric_limits<int>::max()));
        const QList<Job> jobs =
            TRY(session.ask(session.api().allJobs({.project = project, .status = status, .deleted = deleted}, most)));
        if (csv) {
            printCsv(jobs);
        } else if (json) {
            printJson(jobs);
        } else if (deleted) {
            printDeletedJobs(jobs);
        } else {
            printJobs(jobs);
            notePause(session, jobs);
        }
        return 0;
    });
}

} // namespace ty::cli
