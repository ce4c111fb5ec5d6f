#pragma once

#include "models/core/Keys.h"
#include "models/domain/spec/Resources.h"

#include <QMap>

namespace ty {

enum class DeploymentType { Single, MasterWorker, PsWorker, ServerWorker, Collective, Mpi };
constexpr auto enumKeys(DeploymentType)
{
    return std::array{"single", "master-worker", "ps-worker", "server-worker", "collective", "mpi"};
}

/// In the order in which a job lists its tasks. The first task leads: it prepares, exports, and shows the progress.
enum class Role { Master, Chief, Launcher, Worker, Ps, Server, Scheduler };
constexpr auto enumKeys(Role)
{
    return std::array{"master", "chief", "launcher", "worker", "ps", "server", "scheduler"};
}

/// Which tasks a job has.
struct Deployment {
    DeploymentType type = DeploymentType::Single;
    std::optional<int> workers; ///< Without the master or the chief.
    std::optional<int> servers;
    bool chief = false;
    std::optional<int> masterPort;
    QMap<Role, Compute> compute; ///< Where a role's differs from the job's.

    bool isDistributed() const { return type != DeploymentType::Single; }
    /// Those that the type can have.
    QList<Role> roles() const;
    int count(Role role) const;
    qint64 taskCount() const;

    bool operator==(const Deployment&) const = default;
};

/// What the end of a task means for its job. The failure of any task fails the job.
enum class Duty {
    Works,       ///< The job is done once all of these are.
    Serves,      ///< Is stopped then.
    WorksOrIdles ///< A worker under a chief, which may only be waiting for the chief's orders.
};

struct PlannedTask {
    Role role = Role::Worker;
    int index = 0;
    Compute compute;
    Duty duty = Duty::Works;

    QString name() const { return keyOf(role) + '-' + QString::number(index); }
    Resources resources() const { return compute.resources.value_or(Resources{}); }
};

/// `compute` is the job's. Servers take it without its GPUs, and a scheduler or a launcher reserves nothing.
QList<PlannedTask> layOut(const Deployment& deployment, const Compute& compute);
Resources totalOf(const QList<PlannedTask>& tasks);

QList<FieldError> checkDeployment(const Deployment& deployment);

/// "Master/Worker"
QString label(DeploymentType type);
QString label(Role role);
/// "1 master, 2 workers"
QString describeTasks(const Deployment& deployment);

} // namespace ty
