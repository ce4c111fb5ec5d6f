#pragma once

#include "models/domain/Cluster.h"
#include "models/domain/JobSpec.h"

namespace ty::server {

/// A job that makes a conda environment on a cluster, from an `environment.yml`.
struct EnvironmentBuild {
    QString folder; ///< Another recipe gets another, so that running jobs keep what they started with.
    JobSpec spec;   ///< Without a name and a project.

    static Result<EnvironmentBuild> of(const QString& environment, const QByteArray& recipe,
                                       const ClusterStatus& cluster);
};

} // namespace ty::server
