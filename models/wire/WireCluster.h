#pragma once

#include "models/domain/cluster/Cluster.h"
#include "models/wire/WireFields.h"

// The JSON members of a cluster's status. Only Wire.cpp includes this.
namespace ty::wire {

inline void members(Members& m, Partition& v)
{
    TY_MEMBER(name);
    m("default", v.isDefault);
    m("up", v.isUp);
    TY_MEMBER(maxTime);
}

inline void members(Members& m, ClusterNode& v)
{
    members(m, v.machine);
    TY_MEMBER(state);
    TY_MEMBER(reason);
    TY_MEMBER(partitions);
    TY_MEMBER(features);
}

inline void members(Members& m, ClusterPrompt& v)
{
    TY_MEMBER(id);
    TY_MEMBER(text);
    TY_MEMBER(confirms);
}

inline void members(Members& m, PromptAnswer& v)
{
    TY_MEMBER(id);
    TY_MEMBER(answer);
}

inline void members(Members& m, ClusterStep& v)
{
    TY_MEMBER(name);
    TY_MEMBER(title);
    TY_MEMBER(ok);
    TY_MEMBER(message);
    TY_MEMBER(limited);
}

inline void members(Members& m, ClusterStatus& v)
{
    TY_MEMBER(cluster);
    TY_MEMBER(state);
    TY_MEMBER(message);
    TY_MEMBER(prompt);
    TY_MEMBER(steps);
    TY_MEMBER(seenAt);
    TY_MEMBER(account);
    TY_MEMBER(home);
    TY_MEMBER(workFolder);
    TY_MEMBER(slurmVersion);
    TY_MEMBER(containerRuntime);
    m("operator", v.isOperator);
    TY_MEMBER(partitions);
    TY_MEMBER(nodes);
    TY_MEMBER(engine);
    TY_MEMBER(kubernetesVersion);
    TY_MEMBER(autoscales);
}

inline void members(Members& m, KubeContext& v)
{
    TY_MEMBER(name);
    m("namespace", v.space);
    m("current", v.isCurrent);
}

} // namespace ty::wire
