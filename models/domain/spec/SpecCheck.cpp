#include "models/domain/spec/SpecCheck.h"

#include "models/core/Limits.h"
#include "models/core/Text.h"
#include "models/domain/job/JobName.h"
#include "models/domain/launch/CommandLine.h"
#include "models/domain/launch/Rendezvous.h"
#include "models/domain/spec/SourceCheck.h"

#include "models/domain/cluster/KubernetesOptions.h"
#include "models/domain/cluster/SlurmOptions.h"
#include "models/domain/job/Estimate.h"
#include "models/domain/spec/Locations.h"
#include "models/domain/spec/SpecParts.h"
#include <QRegularExpression>
#include <QSet>

namespace ty {
namespace {

void checkWhatRuns(const JobSpec& spec, QList<FieldError>& faults)
{
    if (const std::optional<QString> fault = urlSecretFault(spec.code))
        faults << FieldError{"code", *fault};
    if (!spec.command.isEmpty() && !spec.startupFile.isEmpty())
        faults << FieldError{"startupFile", Tr::tr("Give a command or a startup file, not both.")};
    if (!spec.command.arguments.isEmpty() && spec.command.arguments.first().isEmpty())
        faults << FieldError{"command", Tr::tr("The program's name is empty.")};
    if (spec.command.arguments.value(0) == imageCommand && spec.environment && spec.environment->kind
        && !spec.isInContainer())
        faults << FieldError{
            "command", Tr::tr("%1 is an image's own command, and the environment has no image.").arg(imageCommand)};
    if (!spec.workdir.isEmpty() && (!spec.code.isEmpty() || !spec.snapshot.isEmpty()))
        faults << FieldError{"workdir", Tr::tr("Give code to copy or a folder to run in, not both.")};

    const bool appends = !spec.parameters.isEmpty() && spec.parameterStyle != ParameterStyle::None;
    if (appends && !spec.command.script.isEmpty() && shapeOfScript(spec.command.script) == ScriptShape::Compound)
        faults << FieldError{"command",
                             Tr::tr("This command has several parts or a comment, so it is unclear where the "
                                    "parameters go. Put \"$@\" where they belong.")};
}

void checkParameters(const JobSpec& spec, QList<FieldError>& faults)
{
    QStringList sources;
    for (const DataSource& source : spec.dataSources())
        sources << source.name << source.input;
    sources.removeAll(QString());
    const auto checkDataNames = [&](const QStringList& texts, const QString& field) {
        for (const QString& name : dataNamedIn(texts)) {
            if (!sources.contains(name))
                faults << FieldError{field, Tr::tr("The job has no data source named %1.").arg(inQuotes(name))
                                                + suggestion(name, sources)};
        }
    };
    // Without a source, `{data.shape}` in a command is likelier a format string than a mistake.
    if (!sources.isEmpty())
        checkDataNames(spec.command.arguments + QStringList(spec.command.script), "command");

    QSet<QString> seen;
    for (const Parameter& parameter : spec.parameters) {
        const QString field = "parameters." + parameter.name;
        if (parameter.name.trimmed().isEmpty() || parameter.name.contains(QChar(0)))
            faults << FieldError{"parameters",
                                 Tr::tr("A parameter needs a name. Put a positional argument into the command.")};
        else if (seen.contains(parameter.name))
            faults << FieldError{field, Tr::tr("The parameter %1 is given twice.").arg(inQuotes(parameter.name))};
        seen << parameter.name;
        checkDataNames(parameter.values, field);
    }
}

void checkVariables(const JobSpec& spec, QList<FieldError>& faults)
{
    static const QStringList ours{"TRAINYARD_JOB_ID",  "TRAINYARD_JOB_NAME",   "TRAINYARD_TASK",
                                  "TRAINYARD_ATTEMPT", "TRAINYARD_OUTPUT_DIR", "TRAINYARD_CHECKPOINT_DIR"};
    QSet<QString> seen;
    for (const Variable& variable : spec.env) {
        const QString field = "env." + variable.name;
        if (variable.name.isEmpty() || variable.name.contains('=') || variable.name.contains(QChar(0))
            || variable.name.size() > 255)
            faults << FieldError{field, Tr::tr("A variable's name has 1 to 255 characters and no “=”.")};
        else if (variable.name == "CUDA_VISIBLE_DEVICES" || variable.name == "CUDA_DEVICE_ORDER")
            faults << FieldError{
                field,
                Tr::tr("Trainyard sets %1 for the job's own GPUs. Ask for GPUs under compute.").arg(variable.name)};
        else if (variable.name == "PATH" && variable.value.contains(QRegularExpression(R"(\$\{?PATH\b)")))
            faults << FieldError{field, Tr::tr("Values are not expanded, so the job would find no program. To put a "
                                               "folder first on PATH, use environment: {kind: host, path: FOLDER}.")};
        else if (ours.contains(variable.name))
            faults << FieldError{field, Tr::tr("Trainyard sets %1 itself.").arg(variable.name)};
        else if (seen.contains(variable.name))
            faults << FieldError{field, Tr::tr("The variable %1 is given twice.").arg(inQuotes(variable.name))};
        seen << variable.name;
    }
}

void checkEnvironment(const Environment& environment, QList<FieldError>& faults)
{
    static const QRegularExpression image(
        R"(^([\w.-]+(:\d+)?/)?[a-z0-9][a-z0-9._/-]*(:\w[\w.-]*)?(@sha256:[0-9a-f]{64})?\z)");
    if (environment.kind != EnvironmentKind::Container) {
        if (!environment.image.isEmpty() || environment.pullPolicy || !environment.credential.isEmpty()
            || environment.runtime)
            faults << FieldError{"environment.kind",
                                 Tr::tr("Only a container has an image, a pull policy, a credential or a runtime.")};
    } else if (environment.image.isEmpty()) {
        faults << FieldError{"environment.image", Tr::tr("Give the image, such as pytorch/pytorch:latest.")};
    } else if (!environment.image.contains(image) || environment.image.startsWith('-')) {
        faults << FieldError{"environment.image",
                             Tr::tr("This is not an image's name, such as pytorch/pytorch:latest. Its "
                                    "repository is in lower case, and has no “https://”.")};
    }
}

void checkLifeCycle(const JobSpec& spec, QList<FieldError>& faults)
{
    for (const auto& [key, count] : {std::pair("maxRestarts", spec.maxRestarts), {"backoffLimit", spec.backoffLimit}}) {
        if (count > limits::restarts)
            faults << FieldError{key, Tr::tr("It can be %1 at most.").arg(limits::restarts)};
    }
    if (spec.costLimit && *spec.costLimit <= 0)
        faults << FieldError{"costLimit", Tr::tr("A cost limit must be more than 0. Leave it out for no limit.")};
    const CheckpointPolicy policy = spec.checkpointPolicy();
    if (policy.keep == 0)
        faults << FieldError{"checkpoints.keep", Tr::tr("Keep at least one. Leave it out to keep all.")};
    faults << checkDeployment(spec.deployment.value_or(Deployment{})) << checkRendezvous(spec)
           << checkWebhooks(spec.receivers());
}

void checkSensitive(const JobSpec& spec, QList<FieldError>& faults)
{
    QStringList names;
    for (const Parameter& parameter : spec.parameters) {
        names << parameter.name;
        const QStringList values = spec.isSensitive(parameter.name) ? parameter.values : QStringList();
        if (values.contains(secretMask))
            faults << FieldError{"parameters." + parameter.name, Tr::tr("This value is hidden. Enter it again.")};
        else if (std::ranges::any_of(values, [](const QString& value) { return value.size() < shortestSecret; }))
            faults << FieldError{
                "parameters." + parameter.name,
                Tr::tr("A sensitive value needs %1 characters or more. A shorter one would be masked all over the log.")
                    .arg(shortestSecret)};
    }
    for (const QString& name : spec.idleSensitiveNames())
        faults << FieldError{"sensitive",
                             Tr::tr("The job has no parameter %1, so nothing would be hidden.").arg(inQuotes(name))
                                 + suggestion(name, names)};
}

} // namespace

QList<FieldError> checkParts(const JobSpec& spec)
{
    QList<FieldError> faults;
    checkWhatRuns(spec, faults);
    checkVariables(spec, faults);
    checkEnvironment(spec.environment.value_or(Environment{}), faults);
    checkSources(spec, faults);
    checkLifeCycle(spec, faults);
    faults << checkSlurmOptions(spec.slurmOptions()) << checkKubernetesOptions(spec.kubernetesOptions())
           << checkLocations(spec);
    if (spec.resources().gpus == 0 && !spec.gpuType().isEmpty())
        faults << FieldError{"compute.gpus", Tr::tr("A GPU type is given, so say how many GPUs the job needs.")};
    if (spec.timeLimit == Duration(0))
        faults << FieldError{"timeLimit", Tr::tr("A time limit must be longer than 0. Leave it out for no limit.")};
    return faults;
}

QList<FieldError> checkSpec(const JobSpec& spec)
{
    QList<FieldError> faults;
    if (const std::optional<QString> fault = nameFault(spec.name))
        faults << FieldError{"name", *fault};
    if (!spec.hasEntryPoint())
        faults << FieldError{"command", Tr::tr("Say what to run: a command or a startup file.")};
    faults << checkParts(spec);
    checkParameters(spec, faults);
    checkSensitive(spec, faults);
    checkSourcePlaces(spec, faults);
    return faults;
}

QList<FieldError> checkIgnoredSettings(const JobSpec& spec, EngineKind engine)
{
    QList<FieldError> faults;
    const auto refuseOptions = [&](const QString& key, const DocumentNode& options, const QString& scheduler) {
        const QString place = spec.isOnCluster() ? Tr::tr("%1 is no %2 cluster").arg(spec.cluster, scheduler)
                                                 : Tr::tr("the job names no cluster");
        for (const DocumentNode& option : options.children)
            faults << FieldError{key + '.' + option.key,
                                 Tr::tr("This is an option for %1, and %2. Choose a %1 cluster, or leave it out.")
                                     .arg(scheduler, place)};
    };
    if (engine != EngineKind::Slurm)
        refuseOptions("slurm", writeSlurmOptions(spec.slurmOptions()), "Slurm");
    if (engine != EngineKind::Kubernetes)
        refuseOptions("kubernetes", writeKubernetesOptions(spec.kubernetesOptions()), "Kubernetes");
    if (spec.costLimit && hourlyCost(spec).value_or(Cost{}).total() <= 0)
        faults << FieldError{"costLimit", Tr::tr("The compute has no price, so this limit would never be reached. "
                                                 "Give the compute a price, or set a time limit.")};
    return faults;
}

} // namespace ty
