#pragma once

#include "models/domain/job/FileEntry.h"
#include "models/domain/job/JobBatch.h"
#include "models/domain/job/JobPlan.h"
#include "models/domain/library/Library.h"
#include "models/domain/access/ServerInfo.h"
#include "models/domain/telemetry/Telemetry.h"
#include "models/domain/job/Viewer.h"
#include "models/wire/Wire.h"
#include "models/wire/WireCodec.h"

// The JSON members of each struct. Only Wire.cpp and its other headers include this.
namespace ty::wire {

inline void members(Members& m, FieldError& v)
{
    TY_MEMBER(field);
    TY_MEMBER(message);
    TY_MEMBER(line);
}

inline void members(Members& m, Error& v)
{
    m.derived("type", "urn:trainyard:problem:" + keyOf(v.code));
    QString title = keyOf(v.code).replace('_', ' ');
    m.derived("title", title.replace(0, 1, title[0].toUpper()));
    m.derived("status", httpStatus(v.code));
    m("detail", v.message);
    TY_MEMBER(code);
    if (!v.fields.isEmpty())
        m.derived("field", v.fields.first().field);
    m("errors", v.fields);
}

inline void members(Members& m, Resources& v)
{
    double cpus = v.cpus();
    m("cpus", cpus);
    if (!m.isWriting())
        v.milliCpus = std::llround(cpus * 1000);
    m("memoryBytes", v.memory);
    TY_MEMBER(gpus);
}

inline void members(Members& m, Reason& v)
{
    m("reason", v.text);
    m("reasonCode", v.code);
    m("reasonProgress", v.progress);
}

inline void members(Members& m, GpuProcess& v)
{
    TY_MEMBER(pid);
    TY_MEMBER(name);
    m("memoryBytes", v.memory);
}

inline void members(Members& m, Gpu& v)
{
    TY_MEMBER(index);
    TY_MEMBER(name);
    m("memoryBytes", v.memory);
    TY_MEMBER(inUse);
    TY_MEMBER(mode);
    TY_MEMBER(outsiders);
}

inline void members(Members& m, Machine& v)
{
    TY_MEMBER(name);
    TY_MEMBER(total);
    TY_MEMBER(reserved);
    TY_MEMBER(gpus);
    TY_MEMBER(gpuProblem);
    TY_MEMBER(waitingJobs);
    TY_MEMBER(queuePaused);
    m("storageBytes", v.storage);
}

inline void members(Members& m, Task& v)
{
    TY_MEMBER(name);
    TY_MEMBER(status);
    TY_MEMBER(node);
    TY_MEMBER(gpus);
    TY_MEMBER(pid);
    TY_MEMBER(exitCode);
    TY_MEMBER(signal);
    TY_MEMBER(port);
}

inline void members(Members& m, Attempt& v)
{
    TY_MEMBER(number);
    TY_MEMBER(status);
    members(m, v.reason);
    TY_MEMBER(queuedAt);
    TY_MEMBER(startedAt);
    TY_MEMBER(endedAt);
    TY_MEMBER(tasks);
    TY_MEMBER(warning);
    TY_MEMBER(health);
    TY_MEMBER(origin);
    TY_MEMBER(notBefore);
    TY_MEMBER(runningAt);
    TY_MEMBER(masterPort);
    TY_MEMBER(pauseRequested);
    TY_MEMBER(decidingTask);
    TY_MEMBER(handedAt);
    TY_MEMBER(schedulerId);
    TY_MEMBER(expectedStart);
    TY_MEMBER(skipsGrace);
    TY_MEMBER(discardsCheckpoints);
    TY_MEMBER(ranMs);
    TY_MEMBER(heldMs);
    TY_MEMBER(stoppedWithSweep);
    TY_MEMBER(wasRestored);
    TY_MEMBER(lastOutput);
    TY_MEMBER(progress);
}

inline void members(Members& m, TrainingProgress& v)
{
    TY_MEMBER(epoch);
    TY_MEMBER(epochs);
    TY_MEMBER(step);
    TY_MEMBER(steps);
    TY_MEMBER(fraction);
    TY_MEMBER(endsAt);
    TY_MEMBER(lossTag);
    TY_MEMBER(loss);
    TY_MEMBER(losses);
    TY_MEMBER(points);
    TY_MEMBER(epochsDone);
}

/// Of a job or its summary. One that was stored without `listedAt` is listed by its creation.
inline void firstTimes(Members& m, auto& v)
{
    TY_MEMBER(createdAt);
    if (!m.isWriting())
        v.listedAt = v.createdAt;
    TY_MEMBER(listedAt);
}

inline void members(Members& m, JobSummary& v)
{
    TY_MEMBER(id);
    TY_MEMBER(name);
    TY_MEMBER(description);
    TY_MEMBER(project);
    TY_MEMBER(owner);
    TY_MEMBER(status);
    members(m, v.reason);
    TY_MEMBER(stale);
    TY_MEMBER(exitCode);
    TY_MEMBER(attempt);
    TY_MEMBER(cluster);
    TY_MEMBER(environment);
    TY_MEMBER(resources);
    TY_MEMBER(gpuType);
    firstTimes(m, v);
    TY_MEMBER(startedAt);
    TY_MEMBER(endedAt);
    TY_MEMBER(lastOutput);
    TY_MEMBER(progress);
    TY_MEMBER(group);
    TY_MEMBER(groupName);
    TY_MEMBER(health);
    TY_MEMBER(taskCount);
    TY_MEMBER(urgent);
    TY_MEMBER(external);
    TY_MEMBER(schedulerId);
    TY_MEMBER(stoppedWithSweep);
    TY_MEMBER(deletedAt);
}

inline void members(Members& m, Job& v)
{
    if (m.isWriting()) {
        JobSummary summary = v.summary();
        members(m, summary);
        m.derived("tasks", v.current().tasks);
    } else {
        TY_MEMBER(id);
        TY_MEMBER(owner);
        firstTimes(m, v);
        TY_MEMBER(lastOutput);
        TY_MEMBER(progress);
        TY_MEMBER(group);
        TY_MEMBER(groupName);
        TY_MEMBER(stale);
        TY_MEMBER(external);
        TY_MEMBER(deletedAt);
    }
    TY_MEMBER(purgeAt);
    TY_MEMBER(series);
    TY_MEMBER(rerunOf);
    TY_MEMBER(volume);
    TY_MEMBER(commandLine);
    TY_MEMBER(workFolder);
    TY_MEMBER(outputFolder);
    TY_MEMBER(checkpointFolder);
    TY_MEMBER(account);
    TY_MEMBER(engine);
    TY_MEMBER(clusterFolder);
    TY_MEMBER(attempts);
    TY_MEMBER(spec);
    if (v.attempts.isEmpty())
        throw std::invalid_argument("a job has no attempts");
}

inline void members(Members& m, JobBatch& v)
{
    TY_MEMBER(action);
    TY_MEMBER(jobs);
    TY_MEMBER(now);
    TY_MEMBER(discardCheckpoints);
    TY_MEMBER(brief);
    TY_MEMBER(overwrite);
}

inline void members(Members& m, BatchMessage& v)
{
    TY_MEMBER(id);
    TY_MEMBER(name);
    TY_MEMBER(message);
    TY_MEMBER(code);
    m("errors", v.fields);
}

inline void members(Members& m, BatchResult& v)
{
    TY_MEMBER(ids);
    TY_MEMBER(items);
    TY_MEMBER(refusals);
    TY_MEMBER(warnings);
}

inline void members(Members& m, JobEvent& v)
{
    TY_MEMBER(time);
    TY_MEMBER(attempt);
    TY_MEMBER(kind);
    TY_MEMBER(level);
    TY_MEMBER(status);
    TY_MEMBER(message);
    TY_MEMBER(task);
    TY_MEMBER(line);
    TY_MEMBER(code);
}

inline void members(Members& m, Footprint& v)
{
    TY_MEMBER(logBytes);
    TY_MEMBER(outputBytes);
    TY_MEMBER(checkpointBytes);
    TY_MEMBER(codeBytes);
    TY_MEMBER(kept);
}

inline void members(Members& m, ItemKey& v)
{
    TY_MEMBER(kind);
    TY_MEMBER(name);
    TY_MEMBER(project);
}

inline void members(Members& m, ItemUses::Use& v)
{
    TY_MEMBER(id);
    TY_MEMBER(name);
    TY_MEMBER(project);
    TY_MEMBER(status);
}

inline void members(Members& m, ItemUses& v)
{
    TY_MEMBER(items);
    TY_MEMBER(jobs);
    TY_MEMBER(jobCount);
}

inline void members(Members& m, ConnectionTest& v)
{
    TY_MEMBER(ok);
    TY_MEMBER(message);
}

inline void members(Members& m, MetricSeries& v)
{
    TY_MEMBER(metric);
    m.derived<QString>("unit", v.metric == Metric::GpuUtilization ? "percent"
                               : v.metric == Metric::CpuUsage     ? "cores"
                                                                  : "bytes");
    TY_MEMBER(task);
    TY_MEMBER(gpu);
    TY_MEMBER(limit);
    TY_MEMBER(points);
}

inline void members(Members& m, FileEntry& v)
{
    TY_MEMBER(path);
    TY_MEMBER(kind);
    m("bytes", v.size);
    TY_MEMBER(modifiedAt);
    m("executable", v.isExecutable);
}

inline void members(Members& m, ViewerTool& v)
{
    TY_MEMBER(name);
    TY_MEMBER(title);
    TY_MEMBER(runsInJob);
    TY_MEMBER(takesPort);
    TY_MEMBER(framework);
    TY_MEMBER(folder);
}

inline void members(Members& m, ViewerRequest& v)
{
    TY_MEMBER(tool);
    TY_MEMBER(jobs);
    TY_MEMBER(folder);
    TY_MEMBER(port);
    TY_MEMBER(start);
    TY_MEMBER(allowShared);
}

inline void members(Members& m, Viewer& v)
{
    TY_MEMBER(id);
    TY_MEMBER(tool);
    TY_MEMBER(title);
    TY_MEMBER(jobs);
    TY_MEMBER(jobNames);
    TY_MEMBER(folder);
    TY_MEMBER(port);
    TY_MEMBER(state);
    TY_MEMBER(message);
    TY_MEMBER(needsConsent);
    TY_MEMBER(url);
    TY_MEMBER(expiresAt);
    TY_MEMBER(owner);
}

inline void members(Members& m, Cost& v)
{
    TY_MEMBER(gpu);
    TY_MEMBER(storage);
    m.derived("total", v.total());
}

inline void members(Members& m, Estimate& v)
{
    TY_MEMBER(queuePosition);
    TY_MEMBER(startsAt);
    TY_MEMBER(durationSeconds);
    TY_MEMBER(basis);
    TY_MEMBER(cost);
    TY_MEMBER(spent);
}

inline void members(Members& m, Checkpoint& v)
{
    TY_MEMBER(name);
    TY_MEMBER(path);
    TY_MEMBER(bytes);
    TY_MEMBER(modifiedAt);
    TY_MEMBER(settled);
}

inline void members(Members& m, Delivery& v)
{
    TY_MEMBER(id);
    TY_MEMBER(url);
    TY_MEMBER(event);
    TY_MEMBER(attempt);
    TY_MEMBER(epoch);
    TY_MEMBER(createdAt);
    TY_MEMBER(state);
    TY_MEMBER(tries);
    TY_MEMBER(statusCode);
    TY_MEMBER(message);
    TY_MEMBER(nextTryAt);
}

inline void members(Members& m, WebhookKey& v)
{
    TY_MEMBER(key);
}

inline void members(Members& m, PlannedJob& v)
{
    TY_MEMBER(name);
    TY_MEMBER(commandLine);
}

inline void members(Members& m, JobPlan& v)
{
    TY_MEMBER(spec);
    TY_MEMBER(commandLine);
    TY_MEMBER(wait);
    TY_MEMBER(script);
    TY_MEMBER(sweep);
    TY_MEMBER(warning);
    TY_MEMBER(estimate);
}
inline void members(Members& m, Metrics& v)
{
    TY_MEMBER(from);
    TY_MEMBER(to);
    TY_MEMBER(series);
}
inline void members(Members& m, LogLine& v)
{
    TY_MEMBER(number);
    TY_MEMBER(text);
    TY_MEMBER(truncated);
}
inline void members(Members& m, LogPage& v)
{
    TY_MEMBER(bytes);
    TY_MEMBER(totalLines);
    TY_MEMBER(lines);
}
inline void members(Members& m, LogMatches& v)
{
    TY_MEMBER(total);
    TY_MEMBER(before);
    TY_MEMBER(lines);
}

inline void members(Members& m, SnapshotInfo& v)
{
    TY_MEMBER(id);
    TY_MEMBER(files);
    TY_MEMBER(bytes);
}
inline void members(Members& m, FreeName& v)
{
    TY_MEMBER(name);
}
inline void members(Members& m, JobReference& v)
{
    TY_MEMBER(id);
}

template <class T>
void members(Members& m, Page<T>& v)
{
    TY_MEMBER(items);
    TY_MEMBER(next);
}

} // namespace ty::wire
