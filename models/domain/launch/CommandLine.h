#pragma once

#include "models/domain/spec/JobSpec.h"

namespace ty {

/// What `{output}` and `{checkpoints}` stand for.
struct JobFolders {
    QString output = "{output}";
    QString checkpoints = "{checkpoints}";
    QString downloads; ///< Holds a link to each downloaded source.
    QString podsOn;    ///< The job's cluster, if that is Kubernetes.
    QString work;      ///< Holds the job's copy of the code.
};

/// What a task starts. With a script, the arguments are the shell's `"$@"`; without, the first is the program.
/// Parameters are never spliced into the script.
struct Invocation {
    QString script;
    QStringList arguments;
};

enum class ScriptShape { Simple, Compound, PlacesArguments };
ScriptShape shapeOfScript(const QString& script);

Invocation invocationOf(const JobSpec& spec, const JobFolders& folders = {});
/// The invocation as one would type it into a shell.
QString commandLineOf(const JobSpec& spec, const JobFolders& folders = {});

/// A word of a command or a parameter's value, which may be a path.
struct CommandWord {
    QString option; ///< The word before it, or what stands before its `=`.
    QString value;
};

/// The startup file comes first. Of a shell command, this is only as good as splitting at blank space and operators.
QList<CommandWord> wordsOf(const JobSpec& spec);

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
