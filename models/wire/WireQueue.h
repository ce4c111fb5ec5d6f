#pragma once

#include "models/domain/queue/Queue.h"
#include "models/domain/queue/Usage.h"
#include "models/wire/WireFields.h"

// The JSON members of the queue, the nodes and their usage. Only Wire.cpp includes this.
namespace ty::wire {

inline void wireFields(WireFields& m, QueuePolicy& v)
{
    TY_FIELD(preemption);
    TY_FIELD(defaultTimeLimit);
    TY_FIELD(maxTimeLimit);
}

inline void wireFields(WireFields& m, Share& v)
{
    wireFields(m, v.resources);
    TY_FIELD(jobs);
}

inline void wireFields(WireFields& m, Quota& v)
{
    TY_FIELD(scope);
    TY_FIELD(name);
    TY_FIELD(gpus);
    TY_FIELD(cpus);
    TY_FIELD(jobs);
    TY_FIELD(defaultTimeLimit);
    TY_FIELD(maxTimeLimit);
    TY_FIELD(used);
}

inline void wireFields(WireFields& m, GpuRule& v)
{
    TY_FIELD(node);
    TY_FIELD(gpu);
    TY_FIELD(mode);
}

inline void wireFields(WireFields& m, GpuChange& v)
{
    TY_FIELD(mode);
}

inline void wireFields(WireFields& m, QueueRules& v)
{
    TY_FIELD(paused);
    TY_FIELD(policy);
    TY_FIELD(quotas);
    TY_FIELD(gpus);
}

inline void wireFields(WireFields& m, QueueEntry& v)
{
    TY_FIELD(place);
    TY_FIELD(id);
    TY_FIELD(name);
    TY_FIELD(project);
    TY_FIELD(owner);
    TY_FIELD(urgent);
    TY_FIELD(resources);
    TY_FIELD(gpuType);
    wireFields(m, v.reason);
    TY_FIELD(queuedAt);
    TY_FIELD(timeLimit);
    TY_FIELD(startsAt);
    TY_FIELD(schedulerId);
    TY_FIELD(partition);
    TY_FIELD(movable);
}

inline void wireFields(WireFields& m, Booking& v)
{
    TY_FIELD(id);
    TY_FIELD(name);
    TY_FIELD(status);
    TY_FIELD(urgent);
    TY_FIELD(gpus);
    TY_FIELD(from);
    TY_FIELD(to);
}

inline void wireFields(WireFields& m, Queue& v)
{
    TY_FIELD(cluster);
    TY_FIELD(at);
    TY_FIELD(paused);
    TY_FIELD(policy);
    TY_FIELD(machine);
    TY_FIELD(urgentJobs);
    TY_FIELD(waitingSince);
    TY_FIELD(items);
    TY_FIELD(timeline);
    TY_FIELD(engine);
    TY_FIELD(note);
}

inline void wireFields(WireFields& m, NodeTask& v)
{
    TY_FIELD(id);
    TY_FIELD(name);
    TY_FIELD(project);
    TY_FIELD(owner);
    TY_FIELD(task);
    TY_FIELD(status);
    TY_FIELD(resources);
    TY_FIELD(gpus);
    TY_FIELD(since);
}

inline void wireFields(WireFields& m, NodeReport& v)
{
    TY_FIELD(cluster);
    wireFields(m, v.machine);
    TY_FIELD(tasks);
    TY_FIELD(state);
    TY_FIELD(reason);
    TY_FIELD(partitions);
    TY_FIELD(features);
}

inline void wireFields(WireFields& m, UsageRow& v)
{
    TY_FIELD(project);
    TY_FIELD(member);
    TY_FIELD(jobs);
    TY_FIELD(gpuHours);
    TY_FIELD(cpuHours);
    TY_FIELD(cost);
}

inline void wireFields(WireFields& m, Usage& v)
{
    TY_FIELD(items);
    TY_FIELD(total);
}

inline void wireFields(WireFields& m, JobOnDisk& v)
{
    TY_FIELD(id);
    TY_FIELD(name);
    TY_FIELD(project);
    TY_FIELD(owner);
    TY_FIELD(status);
    TY_FIELD(endedAt);
    TY_FIELD(bytes);
    TY_FIELD(deletedAt);
    TY_FIELD(exportFailed);
}

inline void wireFields(WireFields& m, BackupProgress& v)
{
    TY_FIELD(copiedBytes);
    TY_FIELD(totalBytes);
}

inline void wireFields(WireFields& m, CachedSource& v)
{
    TY_FIELD(id);
    TY_FIELD(name);
    TY_FIELD(fetchedAt);
    TY_FIELD(inUse);
    TY_FIELD(bytes);
}

inline void wireFields(WireFields& m, DiskUse& v)
{
    TY_FIELD(jobs);
    TY_FIELD(cache);
    TY_FIELD(snapshotBytes);
    TY_FIELD(freeBytes);
    TY_FIELD(jobsFolder);
}

inline void wireFields(WireFields& m, CleanUp& v)
{
    TY_FIELD(jobs);
    TY_FIELD(cache);
    TY_FIELD(refusals);
}

} // namespace ty::wire
