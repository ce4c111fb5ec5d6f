#pragma once

#include "models/domain/cluster/Cluster.h"
#include "models/wire/WireFields.h"

// The JSON members of a cluster's status. Only Wire.cpp includes this.
namespace ty::wire {

inline void wireFields(WireFields& m, Partition& v)
{
    TY_FIELDS(name);
    m("default", v.isDefault);
    m("up", v.isUp);
    TY_FIELDS(maxTime);
}

inline void wireFields(WireFields& m, ClusterNode& v)
{
    wireFields(m, v.machine);
    TY_FIELDS(state, reason, partitions, features);
}

inline void wireFields(WireFields& m, ClusterPrompt& v)
{
    TY_FIELDS(id, text, confirms);
}

inline void wireFields(WireFields& m, PromptAnswer& v)
{
    TY_FIELDS(id, answer);
}

inline void wireFields(WireFields& m, ClusterStep& v)
{
    TY_FIELDS(name, title, ok, message, limited);
}

inline void wireFields(WireFields& m, ClusterStatus& v)
{
    TY_FIELDS(cluster, state, message, prompt, steps, seenAt, account, home, workFolder, slurmVersion,
              containerRuntime);
    m("operator", v.isOperator);
    TY_FIELDS(partitions, nodes, engine, kubernetesVersion, autoscales);
}

inline void wireFields(WireFields& m, KubeContext& v)
{
    TY_FIELDS(name);
    m("namespace", v.space);
    m("current", v.isCurrent);
}

} // namespace ty::wire
