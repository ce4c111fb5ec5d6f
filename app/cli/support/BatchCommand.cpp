#include "app/cli/support/BatchCommand.h"

#include "app/cli/support/Output.h"
#include "models/domain/job/JobName.h"

namespace ty::cli {

Result<Named> findForAction(Api& api, JobAction action, const QString& word, const QString& project)
{
    if (action == JobAction::Restore)
        return findNamedInTrash(api, word, project);
    Result<Named> listed = findNamed(api, word, project, action);
    if (action != JobAction::Purge)
        return listed;
    Result<Named> deleted = findNamedInTrash(api, word, project);
    if (!deleted)
        return listed;
    if (!listed)
        return listed.error().code == ErrorCode::NotFound ? deleted : listed;
    if (listed->id() == deleted->id())
        return listed;
    return Error{ErrorCode::Conflict, Tr::tr("%1 is the name of %2 in the list and of %3 in the trash. Give the id.")
                                          .arg(inQuotes(word), listed->id(), deleted->id())};
}

BatchCommand::BatchCommand(Command& command)
    : jobs(command.texts("JOB", "Ids or names of jobs or sweeps", false)), project(command.project()),
      json(command.json())
{
}

Result<QStringList> BatchCommand::words(Session& session) const
{
    const QStringList given = jobs + session.trailing();
    if (given.isEmpty())
        return Error{ErrorCode::Invalid, Tr::tr("Say which job.")};
    TRY(session.connect());
    return given;
}

Result<BatchCommand::Outcome> BatchCommand::apply(Session& session, JobBatch batch) const
{
    const QStringList given = TRY(words(session));
    Outcome outcome;
    for (const QString& word : given) {
        if (isJobId(word) || isGroupId(word)) {
            batch.jobs << word;
        } else if (const Result<Named> named = findForAction(session.api(), batch.action.value(), word, project)) {
            batch.jobs << named->id();
        } else {
            printError(named.error());
            outcome.hasFailed = true;
        }
    }
    if (batch.jobs.isEmpty())
        return outcome;

    const BatchResult result = TRY(session.api().apply(batch).wait());
    for (const BatchMessage& refusal : result.refusals)
        printError(refusal.error(), refusal.name);
    for (const BatchMessage& warning : result.warnings)
        printWarning(warning.message);
    outcome.jobs = result.items;
    outcome.hasFailed |= !result.refusals.isEmpty();
    return outcome;
}

Result<int> BatchCommand::report(const Result<Outcome>& outcome, const QString& doneWord) const
{
    if (!outcome)
        return outcome.error();
    if (json) {
        printJson(outcome->jobs);
    } else {
        for (const Job& job : outcome->jobs)
            printLine(job.spec.name + ": " + (doneWord.isEmpty() ? keyOf(job.status()) : doneWord));
    }
    return outcome->hasFailed ? 1 : 0;
}

} // namespace ty::cli
