#include "app/cli/support/BatchCommand.h"
#include "app/cli/support/Output.h"
#include "models/domain/job/JobName.h"

namespace ty::cli {
namespace {

Result<QList<Job>> jobsToDelete(Api& api, JobAction action, const QString& word, const QString& project)
{
    if (!isJobId(word)) {
        const Named named = TRY(findForAction(api, action, word, project));
        return named.jobs;
    }
    const Result<Job> job = api.job(word).wait();
    if (job)
        return QList{*job};
    if (action != JobAction::Purge)
        return job.error();
    QList<Job> deleted = TRY(api.allJobs({.deleted = true}).wait());
    deleted.removeIf([&word](const Job& other) { return other.id != word; });
    return deleted.isEmpty() ? job.error() : Result(deleted);
}

Result<> printFootprint(Api& api, const Job& job, FILE* stream)
{
    const Footprint footprint = TRY(api.footprint(job.id).wait());
    for (const Detail& detail : footprintDetails(footprint))
        printLine(Tr::tr("%1: would remove: %2, %3").arg(job.spec.name, detail.label, detail.value), stream);
    for (const QString& path : footprint.kept)
        printLine(Tr::tr("%1: would keep: %2").arg(job.spec.name, path), stream);
    return {};
}

Result<BatchCommand::Outcome> previewDeletion(Session& session, const BatchCommand& batch, JobAction action)
{
    const QStringList words = TRY(batch.words(session));
    BatchCommand::Outcome outcome;
    for (const QString& word : words) {
        if (const Result<QList<Job>> jobs = jobsToDelete(session.api(), action, word, batch.project)) {
            outcome.jobs << *jobs;
        } else {
            printError(jobs.error());
            outcome.hasFailed = true;
        }
    }
    for (const Job& job : std::as_const(outcome.jobs))
        TRY(printFootprint(session.api(), job, batch.json ? stderr : stdout));
    return outcome;
}

} // namespace

void declareDelete(Command command)
{
    const BatchCommand batch(command);
    const bool& purge = command.flag("--purge", "Remove the jobs for good and at once, also from the trash");
    const bool& dryRun = command.flag("--dry-run", "Say what would be removed, and remove nothing");
    command.runs([&, batch](Session& session) {
        const JobAction action = purge ? JobAction::Purge : JobAction::Delete;
        if (dryRun)
            return batch.report(previewDeletion(session, batch, action), Tr::tr("not deleted"));
        const Result<BatchCommand::Outcome> outcome = batch.apply(session, {action});
        Result<int> exitCode = batch.report(outcome, Tr::tr("deleted"));
        if (outcome && !outcome->jobs.isEmpty() && !purge && !batch.json)
            printNote(Tr::tr("In the trash until %1. Undo with trainctl restore, or free the space now with "
                             "trainctl delete --purge.")
                          .arg(timeText(outcome->jobs.first().purgeAt)));
        return exitCode;
    });
}

} // namespace ty::cli
