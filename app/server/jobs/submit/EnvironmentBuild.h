#pragma once

#include "app/server/jobs/lifecycle/Parts.h"
#include "app/server/storage/NoteStore.h"
#include "models/domain/cluster/Cluster.h"
#include "models/domain/spec/JobSpec.h"

namespace ty::server {

/// A job that makes a conda environment on a cluster, from an `environment.yml`.
struct EnvironmentBuild {
    QString folder; ///< Another recipe gets another, so that running jobs keep what they started with.
    JobSpec spec;   ///< Without a name and a project.

    static Result<EnvironmentBuild> of(const QString& environment, const QByteArray& recipe,
                                       const ClusterStatus& cluster);
};

/// Notes the folder that the environment is to get, once this job has built it.
void awaitBuild(const LibraryItem& environment, const Job& build, const QString& folder, NoteStore& notes);
/// Gives an environment that folder, if this is its latest build and has completed.
void adoptBuild(const Job& job, const ClusterParts& parts);

} // namespace ty::server
