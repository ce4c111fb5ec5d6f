#include "app/cli/support/KeyOptions.h"
#include "app/cli/support/Submitting.h"
#include "models/client/transfer/Placement.h"
#include "models/domain/job/JobName.h"
#include "models/domain/launch/CommandLine.h"
#include "models/domain/spec/JobFields.h"
#include "models/domain/spec/SpecPaths.h"

#include "models/domain/job/JobWorkspace.h"
#include <QDir>

namespace ty::cli {
namespace {

/// `train` for `python -u train.py`, and `app.train` for `python -m app.train`.
QString nameFor(const QStringList& command)
{
    const qsizetype module = command.indexOf("-m");
    QString name =
        module > 0 && module + 1 < command.size() ? command[module + 1] : QFileInfo(command.first()).fileName();
    const QList<CommandWord> words = wordsOf({.command = {.arguments = command}});
    const auto isScript = [](const CommandWord& word) {
        const bool isShellLine = word.option == "-c";
        return !isShellLine && (word.value.endsWith(".py") || word.value.endsWith(".sh"));
    };
    if (const auto script = std::ranges::find_if(words, isScript); script != words.end())
        name = QFileInfo(script->value).completeBaseName();
    return nameError(name) ? "job" : name;
}

Result<QList<Variable>> variablesFor(const QStringList& options)
{
    JobSpec spec;
    for (const QString& option : options) {
        const QString name = option.section('=', 0, 0);
        if (!option.contains('=') && !qEnvironmentVariableIsSet(name.toUtf8()))
            return Error::at({{"--env", Tr::tr("%1 is not set here. Give it as NAME=VALUE.").arg(inQuotes(name))}});
        spec = overlay(spec, {.env = {{name, option.contains('=') ? option.section('=', 1)
                                                                  : qEnvironmentVariable(name.toUtf8())}}});
    }
    for (const Variable& variable : std::as_const(spec.env)) {
        if (const QByteArray own = qgetenv(variable.name.toUtf8());
            variable.value == QString::fromUtf8(own) && !isUtf8(own.toStdString()))
            return Error{ErrorCode::Invalid, Tr::tr("The value of %1 is not valid UTF-8.").arg(variable.name)};
    }
    return spec.env;
}

KeyOptions jobKeyOptions(Command& command, bool isWorkspace)
{
    KeyOptions keys;
    keys.add(command, "--code FOLDER", "code", "The folder to run a copy of. By default the project that you are in");
    keys.addList(command, "--link PATH", "link",
                 "An entry of the code that the job only reads, to link and not copy; may be repeated");
    keys.add(command, "--time-limit DURATION", "timeLimit", "Stop the job after this long, such as 12h");
    keys.add(command, "--cost-limit AMOUNT", "costLimit",
             "Stop the job once it has cost this much, at the prices of --compute");
    keys.add(command, "--idle-timeout DURATION", "idleTimeout",
             isWorkspace ? "Stop it when idle for this long (default 1h)" : "Stop it when idle for this long");
    if (isWorkspace)
        return keys;
    keys.add(command, "--deployment TYPE", "deployment.type",
             "Run distributed: master-worker, ps-worker, server-worker, collective or mpi");
    keys.add(command, "--workers N", "deployment.workers",
             "The number of workers of a distributed job, without its master");
    keys.add(command, "--servers N", "deployment.servers",
             "The number of parameter servers, for ps-worker and server-worker");
    keys.add(command, "--master-port PORT", "deployment.masterPort",
             "The port at which a distributed job's tasks meet (default: a free one)");
    keys.add(command, "--max-restarts N", "maxRestarts", "Restart at once after a failure, up to this many times");
    keys.add(command, "--backoff-limit N", "backoffLimit", "Queue again after a failure, up to this many times");
    keys.add(command, "--stop-grace DURATION", "stopGrace", "Time to save after Stop (default 30s)");
    keys.add(command, "--keep-checkpoints N", "checkpoints.keep",
             "Keep only this many of the newest checkpoints (default: all)");
    keys.add(command, "--from-checkpoint PATH", "checkpoints.from",
             "Start from this checkpoint: a file, a folder, or job:NAME for another job's");
    keys.add(command, "--resume ARGUMENTS", "resume",
             "Arguments to append if there is a checkpoint, as in --resume='--from {checkpoint}'");
    keys.add(command, "--webhook URL", "webhooks", "Post each of the job's events to this address");
    return keys;
}

Result<JobSpec> withCommand(JobSpec options, const QStringList& arguments)
{
    if (arguments.isEmpty())
        return Error{ErrorCode::Invalid, Tr::tr("Say what to run, as in: trainctl run -- python train.py")};
    if (options.name.isEmpty())
        options.name = nameFor(arguments);
    options.command.arguments = arguments;
    return options;
}

/// With an ended job as the argument, what the options leave open is as in that job.
Result<JobSpec> asWorkspace(Session& session, const QStringList& arguments, JobSpec options)
{
    if (arguments.size() > 1)
        return Error{ErrorCode::Invalid, Tr::tr("A workspace takes one job at most, and no command.")};
    if (arguments.isEmpty()) {
        options.templateName = workspaceTemplate;
        if (options.name.isEmpty())
            options.name = workspaceTemplate;
        return options;
    }
    const Job job = TRY(session.findJob(arguments.first(), options.project));
    if (!hasEnded(job.status()))
        return Error{ErrorCode::Conflict,
                     Tr::tr("%1 has not ended. Use: trainctl connect %2").arg(inQuotes(job.spec.name), job.id)};
    if (options.compute == Compute{})
        options.compute.reset();
    return overlay(workspaceFor(job), options);
}

/// A workspace takes no command, but may take an ended job.
void declareJobFromOptions(Command& command, bool isWorkspace)
{
    const QString& name = command.text("--name NAME", "The job's name (default: the script's name, made unique)");
    const QString& project = command.text("--project NAME", "The project that the job belongs to");
    const QString& size =
        command.text("--compute NAME", "A compute resource of the library, instead of --cpus, --memory and --gpus");
    const QString& cpus = command.text("--cpus N", "CPUs to reserve, such as 4 or 0.5 (default 1)");
    const QString& memory = command.text("--memory SIZE", "Memory to reserve, such as 8GiB");
    const QString& gpus = command.text("--gpus N", "GPUs to reserve for this job alone (default 0)");
    const QString& gpuType = command.text("--gpu-type TYPE", "Use only GPUs of this type, such as a100");
    const bool& urgent = command.flag("--urgent", "Wait ahead of all normal jobs");
    const bool& preemptible =
        command.flag("--preemptible", "Let an urgent job preempt this one, which is then queued again");
    const QString& workdir = command.text(
        "--workdir FOLDER", "Run in this folder on the server or the cluster, and not in a copy; none is an empty one");
    const KeyOptions keys = jobKeyOptions(command, isWorkspace);
    const QStringList& variables = command.texts(
        "-e,--env NAME=VALUE", "Set a variable. NAME alone passes on your shell's value; may be repeated", false);
    const QString& environment =
        command.text("--environment NAME",
                     "An environment of the library, or a file such as requirements.txt (default: the active one)");
    const QStringList& packages = command.texts(
        "--pip PACKAGE", "Install this package for the job, on top of its environment; may be repeated", false);
    const QString& image = command.text("--image IMAGE", "A container image to run in, instead of an environment");
    const QStringList& data =
        command.texts("--data SOURCE", "A data source of the library, a path or a URL; may be repeated", false);
    const QStringList& credentials = command.texts(
        "--credential VARIABLE=NAME", "Set a variable to the secret of a credential; may be repeated", false);
    const QStringList& words = isWorkspace
                                   ? command.texts("JOB", "An ended job, whose files and environment it gets", false)
                                   : command.texts("COMMAND", "The program and its arguments, after --", false);
    command.runs([&, keys, isWorkspace, submitting = Submitting::declare(command)](Session& session) -> Result<int> {
        const QStringList arguments = words + session.trailing();
        if (QDir::currentPath().isEmpty())
            return Error{ErrorCode::Invalid, Tr::tr("The current folder no longer exists.")};

        DocumentNode compute = DocumentNode::map();
        compute.addText("cpus", cpus);
        compute.addText("memory", memory);
        compute.addText("gpus", gpus);
        compute.addText("gpuType", gpuType);
        DocumentNode document = DocumentNode::map();
        if (!size.isEmpty() && !compute.children.empty())
            return Error{ErrorCode::Invalid, Tr::tr("Give --compute or your own numbers, not both.")};
        document.add("compute", size.isEmpty() ? compute : DocumentNode::of(size));
        document.addText("workdir", workdir);
        document.set("urgent", urgent ? DocumentNode::boolean(true) : DocumentNode());
        document.set("preemptible", preemptible ? DocumentNode::boolean(true) : DocumentNode());
        if (!image.isEmpty() && !environment.isEmpty())
            return Error{ErrorCode::Invalid, Tr::tr("Give --environment or --image, not both.")};
        DocumentNode container = DocumentNode::map();
        container.addText("image", image);
        if (!image.isEmpty())
            document.set("environment", container);
        else if (!environment.isEmpty())
            document.set("environment", DocumentNode::of(environment));
        document.set("data", data.isEmpty() ? DocumentNode() : DocumentNode::list(data));
        JobSpec spec = TRY(readJobSpec(submitting.placeKeys.changed(keys.changed(document))));
        spec.project = project;
        spec = withClusterNamed(spec, libraryFor(session, spec));

        spec.name = name;
        spec.env = TRY(variablesFor(variables));
        for (const QString& option : credentials)
            spec.env << Variable{option.section('=', 0, 0), {}, option.section('=', option.contains('=') ? 1 : 0)};
        spec = TRY(isWorkspace ? asWorkspace(session, arguments, spec) : withCommand(spec, arguments));
        if (!packages.isEmpty()) {
            spec.environment = spec.environment.value_or(Environment{.kind = EnvironmentKind::Host});
            spec.environment->pip << packages;
        }
        if (size.isEmpty() && gpus.isEmpty() && (!isWorkspace || arguments.isEmpty()))
            spec = withVisibleGpus(spec);
        return submitting.submit(session, withAbsolutePaths(spec, QDir::currentPath(), session.api().locator().home()),
                                 QDir::currentPath(),
                                 name.isEmpty() ? Submitting::Naming::FirstFree : Submitting::Naming::AsGiven);
    });
}

} // namespace

void declareRun(Command command)
{
    declareJobFromOptions(command, false);
}

void declareWorkspace(Command command)
{
    declareJobFromOptions(command, true);
}

} // namespace ty::cli
