#pragma once

#include "models/domain/queue/Queue.h"
#include "models/domain/queue/Usage.h"
#include "models/wire/WireFields.h"

// The JSON members of the queue, the nodes and their usage. Only Wire.cpp includes this.
namespace ty::wire {

inline void wireFields(WireFields& m, QueuePolicy& v)
{
    TY_FIELDS(preemption, defaultTimeLimit, maxTimeLimit);
}

inline void wireFields(WireFields& m, Share& v)
{
    wireFields(m, v.resources);
    TY_FIELDS(jobs);
}

inline void wireFields(WireFields& m, Quota& v)
{
    TY_FIELDS(scope, name, gpus, cpus, jobs, defaultTimeLimit, maxTimeLimit, used);
}

inline void wireFields(WireFields& m, GpuRule& v)
{
    TY_FIELDS(node, gpu, mode);
}

inline void wireFields(WireFields& m, GpuChange& v)
{
    TY_FIELDS(mode);
}

inline void wireFields(WireFields& m, QueueRules& v)
{
    TY_FIELDS(paused, policy, quotas, gpus);
}

inline void wireFields(WireFields& m, QueueEntry& v)
{
    TY_FIELDS(place, id, name, project, owner, urgent, resources, gpuType);
    wireFields(m, v.reason);
    TY_FIELDS(queuedAt, timeLimit, startsAt, schedulerId, partition, movable);
}

inline void wireFields(WireFields& m, Booking& v)
{
    TY_FIELDS(id, name, status, urgent, gpus, from, to);
}

inline void wireFields(WireFields& m, Queue& v)
{
    TY_FIELDS(cluster, at, paused, policy, machine, urgentJobs, waitingSince, items, timeline, engine, note);
}

inline void wireFields(WireFields& m, NodeTask& v)
{
    TY_FIELDS(id, name, project, owner, task, status, resources, gpus, since);
}

inline void wireFields(WireFields& m, NodeReport& v)
{
    TY_FIELDS(cluster);
    wireFields(m, v.machine);
    TY_FIELDS(tasks, state, reason, partitions, features);
}

inline void wireFields(WireFields& m, UsageRow& v)
{
    TY_FIELDS(project, member, jobs, gpuHours, cpuHours, cost);
}

inline void wireFields(WireFields& m, Usage& v)
{
    TY_FIELDS(items, total);
}

inline void wireFields(WireFields& m, JobOnDisk& v)
{
    TY_FIELDS(id, name, project, owner, status, endedAt, bytes, deletedAt, exportFailed);
}

inline void wireFields(WireFields& m, BackupProgress& v)
{
    TY_FIELDS(copiedBytes, totalBytes);
}

inline void wireFields(WireFields& m, CachedSource& v)
{
    TY_FIELDS(id, name, fetchedAt, inUse, bytes);
}

inline void wireFields(WireFields& m, DiskUse& v)
{
    TY_FIELDS(jobs, cache, snapshotBytes, freeBytes, jobsFolder);
}

inline void wireFields(WireFields& m, CleanUp& v)
{
    TY_FIELDS(jobs, cache, refusals);
}

} // namespace ty::wire
