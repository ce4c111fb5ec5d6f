#pragma once

#include "models/domain/cluster/KubernetesOptions.h"
#include "models/domain/cluster/SlurmOptions.h"
#include "models/domain/launch/Deployment.h"
#include "models/domain/spec/Checkpoint.h"
#include "models/domain/spec/Code.h"
#include "models/domain/spec/DataSource.h"
#include "models/domain/spec/Resources.h"
#include "models/domain/spec/Webhook.h"

namespace ty {

enum class PullPolicy { IfNotPresent, Always, Never };
constexpr auto enumKeys(PullPolicy)
{
    return std::array{"IfNotPresent", "Always", "Never"};
}

enum class ContainerRuntime { Podman, Docker, Apptainer };
constexpr auto enumKeys(ContainerRuntime)
{
    return std::array{"podman", "docker", "apptainer"};
}

enum class EnvironmentKind { Host, Venv, Conda, Container, Recipe };
constexpr auto enumKeys(EnvironmentKind)
{
    return std::array{"host", "venv", "conda", "container", "recipe"};
}

enum class ParameterStyle { Equals, Space, Hydra, None };
constexpr auto enumKeys(ParameterStyle)
{
    return std::array{"equals", "space", "hydra", "none"};
}

enum class Framework { Custom, PyTorch, TensorFlow, HuggingFace, MxNet, Caffe, PaddlePaddle };
constexpr auto enumKeys(Framework)
{
    return std::array{"custom", "pytorch", "tensorflow", "huggingface", "mxnet", "caffe", "paddlepaddle"};
}

struct Environment {
    QString name;
    std::optional<EnvironmentKind> kind; ///< Unset while this is only the name of a library item.
    QString path; ///< The environment's folder. For the host, an optional folder to put first on PATH.

    QString image;
    std::optional<PullPolicy> pullPolicy;
    QString credential;                      ///< For the image's registry.
    std::optional<ContainerRuntime> runtime; ///< Unset takes whichever is installed.
    Locations locations; ///< Of a container: an Apptainer image file that is used in place of a pull.

    QString recipe;  ///< A file of the job's code, such as `uv.lock`, or `builtin:NAME`.
    QStringList pip; ///< Requirements that each job gets on top of it.

    bool isReady() const { return recipe.startsWith(QLatin1String("builtin:")); }
    QString label() const;
    bool operator==(const Environment&) const = default;
};

/// Either a line for a shell, or the arguments of a program.
struct Command {
    QString script;
    QStringList arguments;

    bool isEmpty() const { return script.trimmed().isEmpty() && arguments.isEmpty(); }
    bool operator==(const Command&) const = default;
};

struct Parameter {
    QString name;
    QStringList values; ///< As typed. None makes a bare flag.
    bool isList = false;

    bool isFlag() const { return values.isEmpty() && !isList; }
    bool operator==(const Parameter&) const = default;
};

struct Variable {
    QString name;
    QString value;
    QString credential; ///< If set, its secret is the value.

    bool operator==(const Variable&) const = default;
};

/// What the shell that submits a job passes on to it.
struct CallerShell {
    QStringList variables; ///< As NAME=VALUE. A stored job has them only sealed.
    std::optional<int> umask;
    /// The job that has the variables and the spec's other secrets sealed. Its owner's copy of the spec gets those.
    QString job;

    bool operator==(const CallerShell&) const = default;
};

/// A job file, or any part of one, such as a template. What is empty or unset was not given. In the spec of a stored
/// job, the template and library names have been resolved and the defaults filled in.
struct JobSpec {
    QString name;
    QString description;
    QString project;
    QString templateName;
    QString cluster;
    std::optional<Environment> environment;
    std::optional<Framework> framework;
    QString baseModel;
    Code code;
    QString snapshot;
    QString commit;
    std::optional<QStringList> link;
    QString startIn; ///< The sub-folder of `code` in which the command starts.
    QString workdir;
    Command command;
    QString startupFile;
    QList<Parameter> parameters;
    std::optional<ParameterStyle> parameterStyle;
    QList<Parameter> sweep;
    QStringList sensitive;
    QList<Variable> env;
    std::optional<CallerShell> shell;
    std::optional<Compute> compute;
    std::optional<Deployment> deployment;
    std::optional<QList<DataSource>> data;
    QList<Output> outputs;
    std::optional<bool> tensorboard;
    QString logdir;
    QStringList curvePatterns;
    QStringList firstCurves;
    std::optional<bool> urgent;
    std::optional<bool> preemptible;
    std::optional<int> maxRestarts;
    std::optional<int> backoffLimit;
    std::optional<Duration> stopGrace;
    std::optional<Duration> timeLimit;
    std::optional<Duration> idleTimeout;
    std::optional<double> costLimit;
    std::optional<CheckpointPolicy> checkpoints;
    QStringList resume; ///< Arguments that are appended when there is a checkpoint to go on from.
    QString filesFrom;  ///< Another job's folder, whose results this job starts with.
    std::optional<QList<Webhook>> webhooks;
    std::optional<SlurmOptions> slurm;
    std::optional<KubernetesOptions> kubernetes;

    QList<PlannedTask> tasks() const { return layOut(deployment.value_or(Deployment{}), compute.value_or(Compute{})); }
    QStringList taskNames() const { return textsOf(tasks(), &PlannedTask::name); }
    /// The data sources and the destinations of the outputs, to be changed in place.
    std::vector<std::reference_wrapper<DataSource>> allSources();
    /// Whether it runs anywhere but on the server's own computer.
    bool isOnCluster() const;
    /// `name` is a cluster's, or that of the server's own computer, in any case.
    bool runsOn(const QString& name) const;
    SlurmOptions slurmOptions() const { return slurm.value_or(SlurmOptions{}); }
    KubernetesOptions kubernetesOptions() const { return kubernetes.value_or(KubernetesOptions{}); }
    bool isUrgent() const { return urgent == true; }
    bool isDistributed() const { return deployment && deployment->isDistributed(); }
    CheckpointPolicy checkpointPolicy() const { return checkpoints.value_or(CheckpointPolicy{}); }
    QList<Webhook> receivers() const { return webhooks.value_or(QList<Webhook>{}); }
    /// What `compute` asks for each task.
    Resources resources() const { return compute.value_or(Compute{}).resources.value_or(Resources{}); }
    QString gpuType() const { return compute.value_or(Compute{}).gpuType; }
    QList<DataSource> dataSources() const { return data.value_or(QList<DataSource>{}); }
    QStringList links() const { return link.value_or(QStringList()); }
    bool hasFolder() const { return !code.isEmpty() || !snapshot.isEmpty() || !workdir.isEmpty(); }
    bool hasEntryPoint() const { return !command.isEmpty() || !startupFile.isEmpty(); }
    bool isInContainer() const { return environment && environment->kind == EnvironmentKind::Container; }
    bool hasRecipe() const { return environment && environment->kind == EnvironmentKind::Recipe; }
    /// Where the command starts, given the job's folder.
    QString startFolder(const QString& workFolder) const;
    /// `db` covers `db.password`.
    bool isSensitive(const QString& parameter) const;
    /// Those under `sensitive` that cover no parameter.
    QStringList idleSensitiveNames() const;
    bool operator==(const JobSpec&) const = default;
};

inline constexpr QLatin1String defaultProject("default");
inline constexpr QLatin1String localCluster("local");
/// In place of a task's name: the logs of all as one.
inline constexpr QLatin1String allTasks("all");
/// As the first word of a `command`: what the image runs by default.
inline constexpr QLatin1String imageCommand("{entrypoint}");
/// As a `workdir`: an empty folder, and not the job file's.
inline constexpr QLatin1String noFolder("none");
/// Stands wherever a secret would be shown.
inline constexpr QLatin1String secretMask("********");
/// A shorter one would be masked all over the log.
inline constexpr qsizetype shortestSecret = 4;
inline constexpr Duration defaultStopGrace = std::chrono::seconds(30);

/// The files from which a project's environment can be built, the most exact first.
inline constexpr std::array recipeFileNames{"uv.lock",          "pixi.toml",        "environment.yml",
                                            "environment.yaml", "requirements.txt", "pyproject.toml"};

/// Also for the likes of `requirements-dev.txt` and `envs/gpu.yml`.
bool isRecipeFile(const QString& path);

/// What a user must know before they give a sensitive parameter.
QString sensitiveWarning();

/// `spec` over `base`, by the merge rule in each field's row of jobFields().
JobSpec overlay(JobSpec base, const JobSpec& spec);

/// What `check` says of the compute of the first role that it has something against, at that role's fields.
QList<FieldError> neverFitsAnyTask(const JobSpec& spec, const std::function<QList<FieldError>(const Compute&)>& check);

QString label(Framework framework);

} // namespace ty
