#pragma once

#include "models/domain/spec/JobSpec.h"

// How a job's tasks find each other, in the terms of each framework. Pure functions, so every engine shares them.
namespace ty {

struct Placement {
    PlannedTask task;
    QString host;
    int port = 0; ///< Free for the task to listen on.
};

struct Rendezvous {
    QString jobId;
    DeploymentType type = DeploymentType::Single;
    QList<Placement> tasks;
    int masterPort = 0;
    QString hostFileFolder; ///< Where the task finds hostFiles().

    QList<Variable> variablesOf(qsizetype task) const;
    /// By name. Only MPI has any.
    QMap<QString, QString> hostFiles() const;
};

/// Whether each task needs a port of its own, beside the job's master port.
bool needsTaskPorts(DeploymentType type);
/// From `deployment.masterPort`, or else from the variable MASTER_PORT of a master-worker job.
std::optional<int> fixedMasterPort(const JobSpec& spec);
/// One for each GPU of each worker, and one for a worker without.
int mpiRanks(const QList<PlannedTask>& tasks);

/// Variables of the job's own that would give every task the same place.
QList<FieldError> checkRendezvous(const JobSpec& spec);
/// What in the command is unlikely to do what its author means, under this deployment.
QString rendezvousWarning(const JobSpec& spec);

} // namespace ty
