#include "models/domain/spec/SpecCheck.h"

#include "models/core/Limits.h"
#include "models/core/Text.h"
#include "models/domain/cluster/KubernetesOptions.h"
#include "models/domain/cluster/SlurmOptions.h"
#include "models/domain/job/Estimate.h"
#include "models/domain/job/JobName.h"
#include "models/domain/launch/CommandLine.h"
#include "models/domain/launch/Rendezvous.h"
#include "models/domain/spec/Locations.h"
#include "models/domain/spec/SourceCheck.h"

#include <QRegularExpression>
#include <QSet>

namespace ty {
namespace {

void checkWhatRuns(const JobSpec& spec, QList<FieldError>& errors)
{
    if (const std::optional<QString> error = urlSecretError(spec.code.text()))
        errors << FieldError{"code", *error};
    if (!spec.command.isEmpty() && !spec.startupFile.isEmpty())
        errors << FieldError{"startupFile", Tr::tr("Give a command or a startup file, not both.")};
    if (!spec.command.arguments.isEmpty() && spec.command.arguments.first().isEmpty())
        errors << FieldError{"command", Tr::tr("The program's name is empty.")};
    if (spec.command.arguments.value(0) == imageCommand && spec.environment && spec.environment->kind
        && !spec.isInContainer())
        errors << FieldError{
            "command", Tr::tr("%1 is an image's own command, and the environment has no image.").arg(imageCommand)};
    if (!spec.workdir.isEmpty() && (!spec.code.isEmpty() || !spec.snapshot.isEmpty()))
        errors << FieldError{"workdir", Tr::tr("Give code to copy or a folder to run in, not both.")};

    const bool appends = !spec.parameters.isEmpty() && spec.parameterStyle != ParameterStyle::None;
    if (appends && !spec.command.script.isEmpty() && shapeOfScript(spec.command.script) == ScriptShape::Compound)
        errors << FieldError{"command",
                             Tr::tr("This command has several parts or a comment, so it is unclear where the "
                                    "parameters go. Put \"$@\" where they belong.")};
    else if (!spec.resume.isEmpty() && shapeOfScript(spec.command.script) == ScriptShape::Compound)
        errors << FieldError{"resume", Tr::tr("The command has several parts or a comment, so it is unclear where "
                                              "these go. Put \"$@\" where they belong.")};
    if (const QStringList wrong =
            spec.resume.filter(QRegularExpression(R"(\{(ckpt|path|checkpoint_\w+|checkpoints)\})"));
        !wrong.isEmpty())
        errors << FieldError{
            "resume",
            Tr::tr("Only {checkpoint} is replaced here, and %1 has something else.").arg(inQuotes(wrong.first()))};
}

void checkParameters(const JobSpec& spec, QList<FieldError>& errors)
{
    QStringList sources;
    for (const DataSource& source : spec.dataSources())
        sources << source.name << source.input;
    sources.removeAll(QString());
    const auto checkDataNames = [&](const QStringList& texts, const QString& field) {
        for (const QString& name : dataNamedIn(texts)) {
            if (!sources.contains(name))
                errors << FieldError{field, Tr::tr("The job has no data source named %1.").arg(inQuotes(name))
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
            errors << FieldError{"parameters",
                                 Tr::tr("A parameter needs a name. Put a positional argument into the command.")};
        else if (seen.contains(parameter.name))
            errors << FieldError{field, Tr::tr("The parameter %1 is given twice.").arg(inQuotes(parameter.name))};
        seen << parameter.name;
        checkDataNames(parameter.values, field);
    }
}

void checkVariables(const JobSpec& spec, QList<FieldError>& errors)
{
    static const QStringList ours{"TRAINYARD_JOB_ID",  "TRAINYARD_JOB_NAME",   "TRAINYARD_TASK",
                                  "TRAINYARD_ATTEMPT", "TRAINYARD_OUTPUT_DIR", "TRAINYARD_CHECKPOINT_DIR"};
    QSet<QString> seen;
    for (const Variable& variable : spec.env) {
        const QString field = "env." + variable.name;
        if (variable.name.isEmpty() || variable.name.contains('=') || variable.name.contains(QChar(0))
            || variable.name.size() > 255)
            errors << FieldError{field, Tr::tr("A variable's name has 1 to 255 characters and no “=”.")};
        else if (variable.name == "CUDA_VISIBLE_DEVICES" || variable.name == "CUDA_DEVICE_ORDER")
            errors << FieldError{
                field,
                Tr::tr("Trainyard sets %1 for the job's own GPUs. Ask for GPUs under compute.").arg(variable.name)};
        else if (variable.name == "PATH" && variable.value.contains(QRegularExpression(R"(\$\{?PATH\b)")))
            errors << FieldError{field, Tr::tr("Values are not expanded, so the job would find no program. To put a "
                                               "folder first on PATH, use environment: {kind: host, path: FOLDER}.")};
        else if (ours.contains(variable.name))
            errors << FieldError{field, Tr::tr("Trainyard sets %1 itself.").arg(variable.name)};
        else if (seen.contains(variable.name))
            errors << FieldError{field, Tr::tr("The variable %1 is given twice.").arg(inQuotes(variable.name))};
        seen << variable.name;
    }
}

void checkRecipe(const Environment& environment, QList<FieldError>& errors)
{
    const QString& recipe = environment.recipe;
    const auto note = [&errors](const char* field, const QString& message) { errors << FieldError{field, message}; };
    if (environment.kind != EnvironmentKind::Recipe) {
        if (!recipe.isEmpty())
            note("environment.recipe",
                 Tr::tr(
                     "A recipe is a kind of its own. To add its packages to this environment, give “pip: [-r FILE]”."));
    } else if (!environment.path.isEmpty() || !environment.locations.isEmpty()) {
        note("environment.path", Tr::tr("A recipe is built where its job runs, so it has no folder."));
    } else if (!environment.isReady() && !isRecipeFile(recipe)) {
        note("environment.recipe",
             Tr::tr("Give a uv.lock, a pyproject.toml, a pixi.toml, an environment.yml or a requirements.txt."));
    } else if (isAnchored(recipe)) {
        note("environment.recipe", Tr::tr("Give its path within the job's code, such as requirements.txt."));
    }
    if (std::ranges::any_of(environment.pip,
                            [](const QString& line) { return line.trimmed().isEmpty() || line.contains('\n'); }))
        note("environment.pip", Tr::tr("Each entry is one line of a requirements file, such as wandb==0.21."));
}

void checkEnvironment(const Environment& environment, QList<FieldError>& errors)
{
    checkRecipe(environment, errors);
    static const QRegularExpression image(
        R"(^([\w.-]+(:\d+)?/)?[a-z0-9][a-z0-9._/-]*(:\w[\w.-]*)?(@sha256:[0-9a-f]{64})?\z)");
    if (environment.kind != EnvironmentKind::Container) {
        if (!environment.image.isEmpty() || environment.pullPolicy || !environment.credential.isEmpty()
            || environment.runtime)
            errors << FieldError{"environment.kind",
                                 Tr::tr("Only a container has an image, a pull policy, a credential or a runtime.")};
    } else if (environment.image.isEmpty()) {
        errors << FieldError{"environment.image", Tr::tr("Give the image, such as pytorch/pytorch:latest.")};
    } else if (!environment.image.contains(image) || environment.image.startsWith('-')) {
        errors << FieldError{"environment.image",
                             Tr::tr("This is not an image's name, such as pytorch/pytorch:latest. Its "
                                    "repository is in lower case, and has no “https://”.")};
    }
}

void checkLifeCycle(const JobSpec& spec, QList<FieldError>& errors)
{
    for (const auto& [key, count] : {std::pair("maxRestarts", spec.maxRestarts), {"backoffLimit", spec.backoffLimit}}) {
        if (count > limits::restarts)
            errors << FieldError{key, Tr::tr("It can be %1 at most.").arg(limits::restarts)};
    }
    if (spec.costLimit && *spec.costLimit <= 0)
        errors << FieldError{"costLimit", Tr::tr("A cost limit must be more than 0. Leave it out for no limit.")};
    if (spec.checkpointPolicy().keep == 0)
        errors << FieldError{"checkpoints.keep", Tr::tr("Keep at least one. Leave it out to keep all.")};
    errors << checkDeployment(spec.deployment.value_or(Deployment{})) << checkRendezvous(spec)
           << checkWebhooks(spec.receivers());
}

void checkSensitive(const JobSpec& spec, QList<FieldError>& errors)
{
    for (const Parameter& parameter : spec.parameters) {
        const QStringList values = spec.isSensitive(parameter.name) ? parameter.values : QStringList();
        if (values.contains(secretMask))
            errors << FieldError{"parameters." + parameter.name, Tr::tr("This value is hidden. Enter it again.")};
        else if (std::ranges::any_of(values, [](const QString& value) { return value.size() < shortestSecret; }))
            errors << FieldError{
                "parameters." + parameter.name,
                Tr::tr("A sensitive value needs %1 characters or more. A shorter one would be masked all over the log.")
                    .arg(shortestSecret)};
    }
    for (const QString& name : spec.idleSensitiveNames())
        errors << FieldError{"sensitive",
                             Tr::tr("The job has no parameter %1, so nothing would be hidden.").arg(inQuotes(name))
                                 + suggestion(name, textsOf(spec.parameters, &Parameter::name))};
}

} // namespace

QList<FieldError> checkParts(const JobSpec& spec)
{
    QList<FieldError> errors;
    checkWhatRuns(spec, errors);
    checkVariables(spec, errors);
    checkEnvironment(spec.environment.value_or(Environment{}), errors);
    checkSources(spec, errors);
    checkLifeCycle(spec, errors);
    errors << checkSlurmOptions(spec.slurmOptions()) << checkKubernetesOptions(spec.kubernetesOptions())
           << checkLocations(spec);
    if (spec.resources().gpus == 0 && !spec.gpuType().isEmpty())
        errors << FieldError{"compute.gpus", Tr::tr("A GPU type is given, so say how many GPUs the job needs.")};
    if (spec.timeLimit == Duration(0))
        errors << FieldError{"timeLimit", Tr::tr("A time limit must be longer than 0. Leave it out for no limit.")};
    return errors;
}

QList<FieldError> checkSpec(const JobSpec& spec)
{
    QList<FieldError> errors;
    if (const std::optional<QString> error = nameError(spec.name))
        errors << FieldError{"name", *error};
    if (!spec.hasEntryPoint())
        errors << FieldError{"command", Tr::tr("Say what to run: a command or a startup file.")};
    errors << checkParts(spec);
    checkParameters(spec, errors);
    checkSensitive(spec, errors);
    checkSourcePlaces(spec, errors);
    return errors;
}

QList<FieldError> checkIgnoredSettings(const JobSpec& spec, EngineKind engine)
{
    QList<FieldError> errors;
    const auto refuseOptions = [&](const QString& key, const DocumentNode& options, const QString& scheduler) {
        const QString place = spec.isOnCluster() ? Tr::tr("%1 is no %2 cluster").arg(spec.cluster, scheduler)
                                                 : Tr::tr("the job names no cluster");
        for (const DocumentNode& option : options.children)
            errors << FieldError{key + '.' + option.key,
                                 Tr::tr("This is an option for %1, and %2. Choose a %1 cluster, or leave it out.")
                                     .arg(scheduler, place)};
    };
    if (engine != EngineKind::Slurm)
        refuseOptions("slurm", writeKeys(slurmKeys(), spec.slurmOptions()), "Slurm");
    if (engine != EngineKind::Kubernetes)
        refuseOptions("kubernetes", writeKeys(kubernetesKeys(), spec.kubernetesOptions()), "Kubernetes");
    if (spec.costLimit && hourlyCost(spec).value_or(Cost{}).total() <= 0)
        errors << FieldError{"costLimit", Tr::tr("The compute has no price, so this limit would never be reached. "
                                                 "Give the compute a price, or set a time limit.")};
    return errors;
}

} // namespace ty
