#pragma once

#include "app/server/engines/ClusterConnection.h"
#include "models/domain/cluster/SlurmOptions.h"

namespace ty::server {

struct HealthCheckOrder {
    QString cluster;
    ClusterAccess access;
    SlurmOptions defaults;
    const Account* local = nullptr;
    run::Gateway gateway;
    QString runnerProgram; ///< On this computer.
    bool triesSubmission = false;
};

struct HealthCheck {
    ClusterStatus status;
    std::shared_ptr<const ClusterAccount> account; ///< Set if the cluster's files can be reached.
};

/// Goes through the steps on a login host that has just been reached: puts the runner there, and finds what Slurm has.
HealthCheck checkHealth(const HealthCheckOrder& order);

} // namespace ty::server
