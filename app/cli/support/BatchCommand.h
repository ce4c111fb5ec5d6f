#pragma once

#include "app/cli/support/Command.h"

namespace ty::cli {

/// What the commands that act on many jobs share: their arguments, one request for all jobs, and the output.
struct BatchCommand {
    /// The jobs that the action has changed or made. Each refusal has been printed.
    struct Outcome {
        QList<Job> jobs;
        bool hasFailed = false;
    };

    explicit BatchCommand(Command& command);

    /// The names and ids that were given, at least one. Connects to the server.
    Result<QStringList> words(Session& session) const;
    /// Looks up the names, and acts on all jobs at once, also if some are refused.
    Result<Outcome> apply(Session& session, JobBatch batch) const;
    /// Prints each job's status or `doneWord`, or else JSON. Gives the exit code.
    Result<int> report(const Result<Outcome>& outcome, const QString& doneWord = {}) const;

    const QStringList& jobs;
    const QString& project;
    const bool& json;
};

/// What a word stands for in this action. Restore and Purge also look in the trash.
Result<Named> findForAction(Api& api, JobAction action, const QString& word, const QString& project);

} // namespace ty::cli
