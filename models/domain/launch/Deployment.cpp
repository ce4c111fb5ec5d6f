#include "models/domain/launch/Deployment.h"

#include "models/core/Limits.h"
#include "models/core/Text.h"

namespace ty {
namespace {

Compute usualComputeOf(Role role, Compute compute)
{
    if (role == Role::Scheduler || role == Role::Launcher)
        return {.resources = Resources{0}};
    if (role == Role::Ps || role == Role::Server) {
        compute.storage = 0;
        if (compute.resources && std::exchange(compute.resources->gpus, 0) > 0) // The price was for the GPUs.
            return {.resources = compute.resources, .sharedMemory = compute.sharedMemory};
    }
    return compute;
}

Duty dutyOf(Role role, const Deployment& deployment)
{
    if (role == Role::Worker && deployment.count(Role::Chief) > 0)
        return Duty::WorksOrIdles;
    const bool serves = role > Role::Worker || (role == Role::Worker && deployment.type == DeploymentType::Mpi);
    return serves ? Duty::Serves : Duty::Works;
}

} // namespace

QList<Role> Deployment::roles() const
{
    using enum Role;
    static const QList<QList<Role>> byType{
        {Worker}, {Master, Worker}, {Chief, Worker, Ps}, {Worker, Server, Scheduler}, {Worker}, {Launcher, Worker}};
    return byType.at(static_cast<qsizetype>(type));
}

int Deployment::count(Role role) const
{
    if (!roles().contains(role) || (role == Role::Chief && !chief))
        return 0;
    if (role == Role::Worker && isDistributed())
        return workers.value_or(type == DeploymentType::MasterWorker ? 1 : 2);
    return role == Role::Ps || role == Role::Server ? servers.value_or(1) : 1;
}

qint64 Deployment::taskCount() const
{
    qint64 sum = 0;
    for (const Role role : roles())
        sum += count(role);
    return sum;
}

QList<PlannedTask> layOut(const Deployment& deployment, const Compute& compute)
{
    QList<PlannedTask> tasks;
    for (const Role role : deployment.roles()) {
        const Compute own = deployment.compute.value(role, usualComputeOf(role, compute));
        const Duty duty = dutyOf(role, deployment);
        // A draft may ask for any number, and is refused only later.
        for (int i = 0, count = std::min(deployment.count(role), limits::tasks); i < count; ++i)
            tasks << PlannedTask{role, i, own, duty};
    }
    return tasks;
}

Resources totalOf(const QList<PlannedTask>& tasks)
{
    const auto add = [](auto& sum, auto part) {
        sum += std::min(part, std::numeric_limits<decltype(part)>::max() - sum);
    };
    Resources total{0};
    for (const PlannedTask& task : tasks) {
        add(total.milliCpus, task.resources().milliCpus);
        add(total.memory, task.resources().memory);
        add(total.gpus, task.resources().gpus);
    }
    return total;
}

QList<FieldError> checkDeployment(const Deployment& deployment)
{
    using enum DeploymentType;
    QList<FieldError> errors;
    const auto refuseIf = [&errors](bool isWrong, const QString& key, const QString& message) {
        if (isWrong)
            errors << FieldError{"deployment." + key, message};
    };
    const DeploymentType type = deployment.type;
    refuseIf(type == Single && deployment.workers > 1, "workers",
             Tr::tr("A single job has one task. Choose a type such as master-worker."));
    refuseIf(deployment.workers == 0 && type != MasterWorker, "workers", Tr::tr("The job needs at least one worker."));
    refuseIf(deployment.servers > 0 && type != PsWorker && type != ServerWorker, "servers",
             Tr::tr("Only ps-worker and server-worker have servers."));
    refuseIf(deployment.servers == 0 && type == ServerWorker, "servers", Tr::tr("The job needs at least one server."));
    refuseIf(deployment.chief && type != PsWorker, "chief", Tr::tr("Only ps-worker has a chief."));
    refuseIf(deployment.masterPort && type == Mpi, "masterPort", Tr::tr("MPI chooses its own ports."));
    refuseIf(deployment.masterPort && (deployment.masterPort < 1024 || deployment.masterPort > 65535), "masterPort",
             Tr::tr("Give a port from 1024 to 65535, or none for a free one."));
    refuseIf(deployment.taskCount() > limits::tasks, deployment.servers > deployment.workers ? "servers" : "workers",
             Tr::tr("A job has %L1 tasks at most, and this one would have %L2.")
                 .arg(limits::tasks)
                 .arg(deployment.taskCount()));
    for (const auto& [role, compute] : deployment.compute.asKeyValueRange()) {
        const QString key = "compute." + keyOf(role);
        refuseIf(deployment.count(role) == 0, key, Tr::tr("The job has no task in the role %1.").arg(keyOf(role)));
        refuseIf(type == Single && role == Role::Worker, key, Tr::tr("A single job takes the job's own compute."));
        refuseIf(compute.resources && compute.resources->gpus == 0 && !compute.gpuType.isEmpty(), key + ".gpus",
                 Tr::tr("A GPU type is given, so say how many GPUs the role needs."));
    }
    return errors;
}

QString label(DeploymentType type)
{
    static const QStringList labels{Tr::tr("Single"),        Tr::tr("Master/Worker"), Tr::tr("PS/Worker"),
                                    Tr::tr("Server/Worker"), Tr::tr("Collective"),    "MPI"};
    return labels.at(static_cast<qsizetype>(type));
}

QString label(Role role)
{
    static const QStringList labels{Tr::tr("Master"),           Tr::tr("Chief"),  Tr::tr("Launcher"), Tr::tr("Worker"),
                                    Tr::tr("Parameter server"), Tr::tr("Server"), Tr::tr("Scheduler")};
    return labels.at(static_cast<qsizetype>(role));
}

QString describeTasks(const Deployment& deployment)
{
    QStringList parts;
    for (const Role role : deployment.roles()) {
        QString many = Tr::tr("servers");
        if (role == Role::Worker)
            many = Tr::tr("workers");
        else if (role == Role::Ps)
            many = Tr::tr("parameter servers");
        if (deployment.count(role) > 0)
            parts << counted(deployment.count(role), label(role).toLower(), many);
    }
    return parts.join(", ");
}

} // namespace ty
