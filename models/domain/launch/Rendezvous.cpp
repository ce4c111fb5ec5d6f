#include "models/domain/launch/Rendezvous.h"

#include "models/core/Text.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

namespace ty {
namespace {

Variable numbered(const char* name, qint64 value)
{
    return {name, QString::number(value)};
}

int slotsOf(const PlannedTask& task)
{
    return task.role == Role::Worker ? std::max(1, task.resources().gpus) : 0;
}

QString endpointOf(const QString& host, int port)
{
    return host + ':' + QString::number(port);
}

/// torchrun takes a `PET_*` variable as the default of the flag with that name, so a typed flag wins.
QList<Variable> torchVariables(const Rendezvous& job, qsizetype rank)
{
    const QList<Variable> always{numbered("PET_NPROC_PER_NODE", std::max(1, job.tasks[rank].task.resources().gpus)),
                                 numbered("PET_MASTER_PORT", job.masterPort)};
    if (job.type == DeploymentType::Single)
        return job.masterPort > 0 ? always : always.first(1);
    return always
           + QList<Variable>{{"PET_MASTER_ADDR", job.tasks.first().host},
                             numbered("PET_NNODES", job.tasks.size()),
                             numbered("PET_NODE_RANK", rank),
                             {"MASTER_ADDR", job.tasks.first().host},
                             numbered("MASTER_PORT", job.masterPort),
                             numbered("WORLD_SIZE", job.tasks.size()),
                             numbered("RANK", rank),
                             numbered("NODE_RANK", rank),
                             numbered("LOCAL_RANK", 0),
                             numbered("LOCAL_WORLD_SIZE", 1),
                             // The defaults of `num_nodes` in Lightning's Trainer and in Fabric.
                             numbered("PL_TRAINER_NUM_NODES", job.tasks.size()),
                             numbered("LT_NUM_NODES", job.tasks.size())};
}

QList<Variable> tensorFlowVariables(const Rendezvous& job, qsizetype own)
{
    QMap<Role, QJsonArray> endpoints;
    for (const Placement& other : job.tasks)
        endpoints[other.task.role] << endpointOf(other.host, other.port);
    endpoints[job.tasks.first().task.role][0] = endpointOf(job.tasks.first().host, job.masterPort);
    QJsonObject cluster;
    for (const auto& [role, list] : endpoints.asKeyValueRange())
        cluster.insert(keyOf(role), list);
    const PlannedTask& task = job.tasks[own].task;
    const QJsonObject config{{"cluster", cluster},
                             {"task", QJsonObject{{"type", keyOf(task.role)}, {"index", task.index}}}};
    return {{"TF_CONFIG", QString::fromUtf8(QJsonDocument(config).toJson(QJsonDocument::Compact))}};
}

QList<Variable> mxNetVariables(const Rendezvous& job, const Placement& own)
{
    const auto count = [&job](Role role) {
        return std::ranges::count_if(job.tasks, [role](const Placement& other) { return other.task.role == role; });
    };
    QList<Variable> variables{{"DMLC_ROLE", keyOf(own.task.role)},
                              {"DMLC_PS_ROOT_URI", job.tasks.last().host},
                              numbered("DMLC_PS_ROOT_PORT", job.masterPort),
                              numbered("DMLC_NUM_SERVER", count(Role::Server)),
                              numbered("DMLC_NUM_WORKER", count(Role::Worker)),
                              {"DMLC_NODE_HOST", own.host}};
    if (own.task.role == Role::Worker)
        variables << numbered("DMLC_WORKER_ID", own.task.index);
    return variables;
}

/// The first five are for `paddle.distributed.launch`. The rest is what that would set, for a script run without it.
QList<Variable> paddleVariables(const Rendezvous& job, qsizetype rank)
{
    const QStringList endpoints =
        textsOf(job.tasks, [](const Placement& other) { return endpointOf(other.host, other.port); });
    return {{"PADDLE_MASTER", endpointOf(job.tasks.first().host, job.masterPort)},
            numbered("PADDLE_NNODES", job.tasks.size()),
            numbered("PADDLE_RANK", rank),
            {"PADDLE_JOB_ID", job.jobId + '-' + QString::number(job.masterPort)},
            {"POD_IP", job.tasks[rank].host},
            numbered("PADDLE_TRAINER_ID", rank),
            numbered("PADDLE_TRAINERS_NUM", job.tasks.size()),
            {"PADDLE_TRAINER_ENDPOINTS", endpoints.join(',')},
            {"PADDLE_CURRENT_ENDPOINT", endpoints[rank]},
            job.tasks[rank].task.resources().gpus > 0 ? Variable{"FLAGS_selected_gpus", "0"}
                                                      : Variable{"PADDLE_DISTRI_BACKEND", "gloo"}};
}

/// Open MPI 4, Open MPI 5, MPICH and Intel MPI each have their own name for the default host file.
QList<Variable> mpiVariables(const Rendezvous& job)
{
    const QString file = job.hostFileFolder + "/hostfile";
    return {{"TRAINYARD_HOSTFILE", file},
            {"OMPI_MCA_orte_default_hostfile", file},
            {"PRTE_MCA_prte_default_hostfile", file},
            {"HYDRA_HOST_FILE", file + ".hydra"},
            {"I_MPI_HYDRA_HOST_FILE", file + ".hydra"},
            // Or the ranks of every job on a computer would be bound to its first cores.
            {"OMPI_MCA_hwloc_base_binding_policy", "none"},
            {"PRTE_MCA_hwloc_default_binding_policy", "none"},
            // In most containers the user is root.
            {"OMPI_ALLOW_RUN_AS_ROOT", "1"},
            {"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"}};
}

/// What a script does out of sight, resources/python/trainyard_ranks.py finds when it runs.
std::optional<QString> whyTasksStayApart(const JobSpec& spec)
{
    static const QRegularExpression alone(
        R"((torchrun|torch\.distributed\.\w+)( -\S+( \d\S*)?)* \K(--standalone\b|--nnodes[= ]1(?![\d:])|--node[-_]rank[= ]\d+))");
    static const QRegularExpression deepSpeed(
        R"((^|[;&|\n] *)(\w+=\S* +)*(\S*/)?deepspeed (?!.*(--hostfile|-H |--no_ssh)))");
    const Deployment deployment = spec.deployment.value_or(Deployment{});
    const QString command = spec.command.script + spec.command.arguments.join(' ');
    const bool hasRanks = deployment.type == DeploymentType::MasterWorker && deployment.taskCount() > 1;
    if (const QRegularExpressionMatch flag = alone.match(command); hasRanks && flag.hasMatch())
        return Tr::tr("With %1, the tasks would not train one model together. Leave it out.")
            .arg(inQuotes(flag.captured()));
    const bool spansNodes = deployment.type == DeploymentType::Mpi && spec.isOnCluster() && deployment.taskCount() > 2;
    if ((hasRanks || spansNodes) && command.contains(deepSpeed))
        return Tr::tr("DeepSpeed's launcher knows nothing of the other tasks, so they would not train one model "
                      "together. Start the same script with torchrun, as master-worker.");
    return std::nullopt;
}

} // namespace

QList<Variable> Rendezvous::variablesOf(qsizetype task) const
{
    switch (type) {
    case DeploymentType::PsWorker:
        return tensorFlowVariables(*this, task);
    case DeploymentType::ServerWorker:
        return mxNetVariables(*this, tasks[task]);
    case DeploymentType::Collective:
        return paddleVariables(*this, task);
    case DeploymentType::Mpi:
        return mpiVariables(*this);
    default:
        return torchVariables(*this, task);
    }
}

QMap<QString, QString> Rendezvous::hostFiles() const
{
    if (type != DeploymentType::Mpi)
        return {};
    QStringList hosts;
    QHash<QString, int> ranks;
    for (const Placement& placement : tasks) {
        if (slotsOf(placement.task) > 0 && ranks[placement.host] == 0)
            hosts << placement.host;
        ranks[placement.host] += slotsOf(placement.task);
    }
    QMap<QString, QString> files;
    for (const QString& host : std::as_const(hosts)) {
        files["hostfile"] += QString("%1 slots=%2\n").arg(host).arg(ranks[host]);
        files["hostfile.hydra"] += endpointOf(host, ranks[host]) + '\n';
    }
    return files;
}

bool needsTaskPorts(DeploymentType type)
{
    return type == DeploymentType::PsWorker || type == DeploymentType::Collective;
}

std::optional<int> fixedMasterPort(const JobSpec& spec)
{
    const Deployment deployment = spec.deployment.value_or(Deployment{});
    const auto variable = std::ranges::find(spec.env, "MASTER_PORT", &Variable::name);
    if (deployment.masterPort || deployment.type != DeploymentType::MasterWorker || variable == spec.env.end())
        return deployment.masterPort;
    const int port = variable->value.toInt();
    return port > 0 && port <= 65535 ? std::optional(port) : std::nullopt;
}

int mpiRanks(const QList<PlannedTask>& tasks)
{
    qint64 ranks = 0;
    for (const PlannedTask& task : tasks)
        ranks += slotsOf(task);
    return static_cast<int>(std::min<qint64>(ranks, std::numeric_limits<int>::max()));
}

QList<FieldError> checkRendezvous(const JobSpec& spec)
{
    static const QMap<DeploymentType, QStringList> perTask{
        {DeploymentType::MasterWorker, {"RANK", "WORLD_SIZE", "NODE_RANK", "PET_NODE_RANK", "PET_NNODES"}},
        {DeploymentType::PsWorker, {"TF_CONFIG"}},
        {DeploymentType::ServerWorker, {"DMLC_ROLE", "DMLC_WORKER_ID", "DMLC_PS_ROOT_PORT"}},
        {DeploymentType::Collective, {"PADDLE_RANK", "PADDLE_TRAINER_ID", "PADDLE_MASTER"}}};
    const Deployment deployment = spec.deployment.value_or(Deployment{});
    QList<FieldError> errors;
    for (const Variable& variable : spec.env) {
        if (perTask.value(deployment.type).contains(variable.name))
            errors << FieldError{"env." + variable.name,
                                 Tr::tr("Trainyard sets %1 for each task of a distributed job.").arg(variable.name)};
        if (variable.name == "MASTER_PORT" && deployment.type == DeploymentType::MasterWorker
            && fixedMasterPort(spec) != variable.value.toInt())
            errors << FieldError{"env.MASTER_PORT", Tr::tr("Give one port number, as the deployment's master port.")};
    }
    if (const std::optional<QString> error = whyTasksStayApart(spec))
        errors << FieldError{"command", *error};
    static const QMap<Framework, DeploymentType> ofBuiltInCode{{Framework::PyTorch, DeploymentType::MasterWorker},
                                                               {Framework::HuggingFace, DeploymentType::MasterWorker},
                                                               {Framework::MxNet, DeploymentType::ServerWorker},
                                                               {Framework::PaddlePaddle, DeploymentType::Collective}};
    const DeploymentType possible =
        ofBuiltInCode.value(spec.framework.value_or(Framework::Custom), DeploymentType::Single);
    if (spec.code.as<BuiltInCode>() && deployment.isDistributed() && deployment.type != possible)
        errors << FieldError{"deployment.type",
                             possible == DeploymentType::Single
                                 ? Tr::tr("This built-in script runs as a single task.")
                                 : Tr::tr("This built-in script runs as single or %1.").arg(keyOf(possible))};
    return errors;
}

QString rendezvousWarning(const JobSpec& spec)
{
    static const QRegularExpression launcher(R"(\b(mpirun|mpiexec|horovodrun|prterun|deepspeed)\b|\.sh\b)");
    const DeploymentType type = spec.deployment.value_or(Deployment{}).type;
    const QString command = spec.command.script + spec.command.arguments.join(' ');
    if (type == DeploymentType::Mpi && !command.isEmpty() && !command.contains(launcher))
        return Tr::tr("The command runs once, as typed. Put mpirun before it, or give a startup file.");
    static const QRegularExpression spreads(R"(torchrun|torch\.distributed|accelerate|\.sh\b)");
    if (const int gpus = spec.resources().gpus; type == DeploymentType::MasterWorker && gpus > 1
                                                && !spec.code.as<BuiltInCode>()
                                                && !(command + spec.startupFile).contains(spreads))
        return Tr::tr("Each task runs the script once, with %1 GPUs. Unless it starts a process for each itself, as "
                      "Lightning does, use torchrun.")
            .arg(gpus);
    return {};
}

} // namespace ty
