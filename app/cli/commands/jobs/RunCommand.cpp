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
    keys.add(command, "--code", "code", "The folder to run a copy of. By default the project that you are in");
    keys.addList(command, "--link", "link",
                 "An entry of the code that the job only reads, to link and not copy; may be repeated");
    keys.add(command, "--time-limit", "timeLimit", "Such as 12h");
    keys.add(command, "--cost-limit", "costLimit", "At the prices of --compute");
    keys.add(command, "--idle-timeout", "idleTimeout",
             isWorkspace ? "Stop it when idle for this long (default 1h)" : "Stop it when idle for this long");
    if (isWorkspace)
        return keys;
    keys.add(command, "--deployment", "deployment.type", "master-worker, ps-worker, server-worker, collective or mpi");
    keys.add(command, "--workers", "deployment.workers", "Of a distributed job, without its master");
    keys.add(command, "--servers", "deployment.servers", "Of ps-worker and server-worker");
    keys.add(command, "--master-port", "deployment.masterPort", "By default a free one");
    keys.add(command, "--max-restarts", "maxRestarts", "Restarts in place after a failure");
    keys.add(command, "--backoff-limit", "backoffLimit", "Further attempts through the queue");
    keys.add(command, "--stop-grace", "stopGrace", "Time to save after Stop (default 30s)");
    keys.add(command, "--keep-checkpoints", "checkpoints.keep", "By default all");
    keys.add(command, "--from-checkpoint", "checkpoints.from", "A file or a folder to copy in first, or job:NAME");
    keys.add(command, "--resume", "resume",
             "Arguments to append if there is a checkpoint, as in --resume='--from {checkpoint}'");
    keys.add(command, "--webhook", "webhooks", "An address that hears of every event");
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
    const QString& name = command.text("--name", "By default the script's name, made unique");
    const QString& project = command.text("--project", "The project to put it in");
    const QString& size = command.text("--compute", "One of the library's, instead of --cpus, --memory and --gpus");
    const QString& cpus = command.text("--cpus", "CPUs to reserve, such as 4 or 0.5 (default 1)");
    const QString& memory = command.text("--memory", "Memory to reserve, such as 8GiB");
    const QString& gpus = command.text("--gpus", "GPUs of its own (default 0)");
    const QString& gpuType = command.text("--gpu-type", "Such as a100");
    const bool& urgent = command.flag("--urgent", "Wait ahead of all normal jobs");
    const bool& preemptible = command.flag("--preemptible", "It may be stopped and queued again for an urgent job");
    const QString& workdir = command.text(
        "--workdir", "Run in this folder on the server or the cluster, and not in a copy; none is an empty one");
    const KeyOptions keys = jobKeyOptions(command, isWorkspace);
    const QStringList& variables =
        command.texts("-e,--env", "NAME=VALUE, or NAME to pass yours on; may be repeated", false);
    const QString& environment = command.text(
        "--environment", "One of the library's, or a file such as requirements.txt, instead of the active one");
    const QStringList& packages = command.texts("--pip", "A package to add on top of that; may be repeated", false);
    const QString& image = command.text("--image", "A container image to run in, instead of an environment");
    const QStringList& data =
        command.texts("--data", "A data source of the library, a path or a URL; may be repeated", false);
    const QStringList& credentials = command.texts("--credential", "VARIABLE=CREDENTIAL; may be repeated", false);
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
