#pragma once

#include "models/domain/cluster/Cluster.h"
#include "models/domain/spec/JobSpec.h"

namespace ty::server::slurm {

/// A job's tasks on the nodes of one allocation. Slurm gives each node the same, so that is the most that any needs.
struct NodeLayout {
    struct Seat {
        int node = 0;
        QList<int> gpus; ///< Places among those that the job has on the node.
    };

    int nodes = 1;
    QList<Seat> seats; ///< One for each task.
    Resources perNode{0};
    QString gpuType;
    QStringList included; ///< Nodes that must all be used.
    QStringList excluded;
};

/// Over `slurm.nodes` nodes, or else over as few as will hold the tasks. An error says why the job can never run.
Result<NodeLayout> layOutOn(const JobSpec& spec, const ClusterStatus& cluster);

} // namespace ty::server::slurm
