#pragma once

#include "models/domain/queue/Queue.h"
#include "models/domain/queue/Usage.h"
#include "models/wire/WireFields.h"

// The JSON members of the queue, the nodes and their usage. Only Wire.cpp includes this.
namespace ty::wire {

inline void members(Members& m, QueuePolicy& v)
{
    TY_MEMBER(preemption);
    TY_MEMBER(defaultTimeLimit);
    TY_MEMBER(maxTimeLimit);
}

inline void members(Members& m, Share& v)
{
    members(m, v.resources);
    TY_MEMBER(jobs);
}

inline void members(Members& m, Quota& v)
{
    TY_MEMBER(scope);
    TY_MEMBER(name);
    TY_MEMBER(gpus);
    TY_MEMBER(cpus);
    TY_MEMBER(jobs);
    TY_MEMBER(defaultTimeLimit);
    TY_MEMBER(maxTimeLimit);
    TY_MEMBER(used);
}

inline void members(Members& m, GpuRule& v)
{
    TY_MEMBER(node);
    TY_MEMBER(gpu);
    TY_MEMBER(mode);
}

inline void members(Members& m, GpuChange& v)
{
    TY_MEMBER(mode);
}

inline void members(Members& m, QueueRules& v)
{
    TY_MEMBER(paused);
    TY_MEMBER(policy);
    TY_MEMBER(quotas);
    TY_MEMBER(gpus);
}

inline void members(Members& m, QueueEntry& v)
{
    TY_MEMBER(place);
    TY_MEMBER(id);
    TY_MEMBER(name);
    TY_MEMBER(project);
    TY_MEMBER(owner);
    TY_MEMBER(urgent);
    TY_MEMBER(resources);
    TY_MEMBER(gpuType);
    members(m, v.reason);
    TY_MEMBER(queuedAt);
    TY_MEMBER(timeLimit);
    TY_MEMBER(startsAt);
    TY_MEMBER(schedulerId);
    TY_MEMBER(partition);
    TY_MEMBER(movable);
}

inline void members(Members& m, Booking& v)
{
    TY_MEMBER(id);
    TY_MEMBER(name);
    TY_MEMBER(status);
    TY_MEMBER(urgent);
    TY_MEMBER(gpus);
    TY_MEMBER(from);
    TY_MEMBER(to);
}

inline void members(Members& m, Queue& v)
{
    TY_MEMBER(cluster);
    TY_MEMBER(at);
    TY_MEMBER(paused);
    TY_MEMBER(policy);
    TY_MEMBER(machine);
    TY_MEMBER(urgentJobs);
    TY_MEMBER(waitingSince);
    TY_MEMBER(items);
    TY_MEMBER(timeline);
    TY_MEMBER(engine);
    TY_MEMBER(note);
}

inline void members(Members& m, NodeTask& v)
{
    TY_MEMBER(id);
    TY_MEMBER(name);
    TY_MEMBER(project);
    TY_MEMBER(owner);
    TY_MEMBER(task);
    TY_MEMBER(status);
    TY_MEMBER(resources);
    TY_MEMBER(gpus);
    TY_MEMBER(since);
}

inline void members(Members& m, NodeReport& v)
{
    TY_MEMBER(cluster);
    members(m, v.machine);
    TY_MEMBER(tasks);
    TY_MEMBER(state);
    TY_MEMBER(reason);
    TY_MEMBER(partitions);
    TY_MEMBER(features);
}

inline void members(Members& m, UsageRow& v)
{
    TY_MEMBER(project);
    TY_MEMBER(member);
    TY_MEMBER(jobs);
    TY_MEMBER(gpuHours);
    TY_MEMBER(cpuHours);
    TY_MEMBER(cost);
}

inline void members(Members& m, Usage& v)
{
    TY_MEMBER(items);
    TY_MEMBER(total);
}

inline void members(Members& m, JobOnDisk& v)
{
    TY_MEMBER(id);
    TY_MEMBER(name);
    TY_MEMBER(project);
    TY_MEMBER(owner);
    TY_MEMBER(status);
    TY_MEMBER(endedAt);
    TY_MEMBER(bytes);
    TY_MEMBER(deletedAt);
    TY_MEMBER(exportFailed);
}

inline void members(Members& m, BackupProgress& v)
{
    TY_MEMBER(copiedBytes);
    TY_MEMBER(totalBytes);
}

inline void members(Members& m, CachedSource& v)
{
    TY_MEMBER(id);
    TY_MEMBER(name);
    TY_MEMBER(fetchedAt);
    TY_MEMBER(inUse);
    TY_MEMBER(bytes);
}

inline void members(Members& m, DiskUse& v)
{
    TY_MEMBER(jobs);
    TY_MEMBER(cache);
    TY_MEMBER(snapshotBytes);
    TY_MEMBER(freeBytes);
    TY_MEMBER(jobsFolder);
}

inline void members(Members& m, CleanUp& v)
{
    TY_MEMBER(jobs);
    TY_MEMBER(cache);
    TY_MEMBER(refusals);
}

} // namespace ty::wire
