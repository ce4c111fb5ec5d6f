#pragma once

#include "models/domain/cluster/Cluster.h"
#include "models/wire/WireFields.h"

// The JSON members of a cluster's status. Only Wire.cpp includes this.
namespace ty::wire {

inline void wireFields(WireFields& m, Partition& v)
{
    TY_FIELD(name);
    m("default", v.isDefault);
    m("up", v.isUp);
    TY_FIELD(maxTime);
}

inline void wireFields(WireFields& m, ClusterNode& v)
{
    wireFields(m, v.machine);
    TY_FIELD(state);
    TY_FIELD(reason);
    TY_FIELD(partitions);
    TY_FIELD(features);
}

inline void wireFields(WireFields& m, ClusterPrompt& v)
{
    TY_FIELD(id);
    TY_FIELD(text);
    TY_FIELD(confirms);
}

inline void wireFields(WireFields& m, PromptAnswer& v)
{
    TY_FIELD(id);
    TY_FIELD(answer);
}

inline void wireFields(WireFields& m, ClusterStep& v)
{
    TY_FIELD(name);
    TY_FIELD(title);
    TY_FIELD(ok);
    TY_FIELD(message);
    TY_FIELD(limited);
}

inline void wireFields(WireFields& m, ClusterStatus& v)
{
    TY_FIELD(cluster);
    TY_FIELD(state);
    TY_FIELD(message);
    TY_FIELD(prompt);
    TY_FIELD(steps);
    TY_FIELD(seenAt);
    TY_FIELD(account);
    TY_FIELD(home);
    TY_FIELD(workFolder);
    TY_FIELD(slurmVersion);
    TY_FIELD(containerRuntime);
    m("operator", v.isOperator);
    TY_FIELD(partitions);
    TY_FIELD(nodes);
    TY_FIELD(engine);
    TY_FIELD(kubernetesVersion);
    TY_FIELD(autoscales);
}

inline void wireFields(WireFields& m, KubeContext& v)
{
    TY_FIELD(name);
    m("namespace", v.space);
    m("current", v.isCurrent);
}

} // namespace ty::wire
