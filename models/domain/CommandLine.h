#pragma once

#include "models/domain/JobSpec.h"

namespace ty {

/// What `{output}` and `{checkpoints}` stand for.
struct JobFolders {
    QString output = "{output}";
    QString checkpoints = "{checkpoints}";
    QString downloads; ///< Holds a link to each downloaded source.
    QString podsOn;    ///< The job's cluster, if that is Kubernetes.
};

/// What a task starts. With a script, the arguments are the shell's `"$@"`; without, the first is the program.
/// Users' values are never spliced into the script.
struct Invocation {
    QString script;
    QStringList arguments;
};

enum class ScriptShape { Simple, Compound, PlacesArguments };
ScriptShape shapeOfScript(const QString& script);

Invocation invocationOf(const JobSpec& spec, const JobFolders& folders = {});
/// The invocation as one would type it into a shell.
QString commandLineOf(const JobSpec& spec, const JobFolders& folders = {});

/// Where the task finds a source. Without the folders, a download is `{data.NAME}`.
QString dataPathOf(const DataSource& source, const JobFolders& folders);
/// The link in the job's own folder that leads to a download.
QString downloadLinkOf(const DataSource& source, const JobFolders& folders);

/// The NAME of every `{data.NAME}`.
QStringList dataNamedIn(const QStringList& values);

/// Quoted, if Hydra's grammar would take it for something else.
QString hydraValue(const QString& value, bool multirun);
QString shellQuote(const QString& word);
QString shellJoin(const QStringList& words);

} // namespace ty
