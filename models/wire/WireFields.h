#pragma once

#include "models/domain/access/ServerInfo.h"
#include "models/domain/job/FileEntry.h"
#include "models/domain/job/JobBatch.h"
#include "models/domain/job/JobPlan.h"
#include "models/domain/job/Viewer.h"
#include "models/domain/library/Library.h"
#include "models/domain/telemetry/Telemetry.h"
#include "models/wire/Wire.h"
#include "models/wire/WireCodec.h"

// The JSON members of each struct. Only Wire.cpp and its other headers include this.
namespace ty::wire {

inline void wireFields(WireFields& m, FieldError& v)
{
    TY_FIELD(field);
    TY_FIELD(message);
    TY_FIELD(line);
}

inline void wireFields(WireFields& m, Error& v)
{
    m.derived("type", "urn:trainyard:problem:" + keyOf(v.code));
    QString title = keyOf(v.code).replace('_', ' ');
    m.derived("title", title.replace(0, 1, title[0].toUpper()));
    m.derived("status", httpStatus(v.code));
    m("detail", v.message);
    TY_FIELD(code);
    if (!v.fields.isEmpty())
        m.derived("field", v.fields.first().field);
    m("errors", v.fields);
}

inline void wireFields(WireFields& m, Resources& v)
{
    double cpus = v.cpus();
    m("cpus", cpus);
    if (!m.isWriting())
        v.milliCpus = std::llround(cpus * 1000);
    m("memoryBytes", v.memory);
    TY_FIELD(gpus);
}

inline void wireFields(WireFields& m, Reason& v)
{
    m("reason", v.text);
    m("reasonCode", v.code);
    m("reasonProgress", v.progress);
}

inline void wireFields(WireFields& m, GpuProcess& v)
{
    TY_FIELD(pid);
    TY_FIELD(name);
    m("memoryBytes", v.memory);
}

inline void wireFields(WireFields& m, Gpu& v)
{
    TY_FIELD(index);
    TY_FIELD(name);
    m("memoryBytes", v.memory);
    TY_FIELD(inUse);
    TY_FIELD(mode);
    TY_FIELD(outsiders);
}

inline void wireFields(WireFields& m, Machine& v)
{
    TY_FIELD(name);
    TY_FIELD(total);
    TY_FIELD(reserved);
    TY_FIELD(gpus);
    TY_FIELD(gpuProblem);
    TY_FIELD(waitingJobs);
    TY_FIELD(queuePaused);
    m("storageBytes", v.storage);
}

inline void wireFields(WireFields& m, Task& v)
{
    TY_FIELD(name);
    TY_FIELD(status);
    TY_FIELD(node);
    TY_FIELD(gpus);
    TY_FIELD(pid);
    TY_FIELD(exitCode);
    TY_FIELD(signal);
    TY_FIELD(port);
}

inline void wireFields(WireFields& m, Attempt& v)
{
    TY_FIELD(number);
    TY_FIELD(status);
    wireFields(m, v.reason);
    TY_FIELD(queuedAt);
    TY_FIELD(startedAt);
    TY_FIELD(endedAt);
    TY_FIELD(tasks);
    TY_FIELD(warning);
    TY_FIELD(health);
    TY_FIELD(origin);
    TY_FIELD(notBefore);
    TY_FIELD(runningAt);
    TY_FIELD(masterPort);
    TY_FIELD(pauseRequested);
    TY_FIELD(decidingTask);
    TY_FIELD(handedAt);
    TY_FIELD(schedulerId);
    TY_FIELD(expectedStart);
    TY_FIELD(skipsGrace);
    TY_FIELD(discardsCheckpoints);
    TY_FIELD(ranMs);
    TY_FIELD(heldMs);
    TY_FIELD(stoppedWithSweep);
    TY_FIELD(wasRestored);
    TY_FIELD(lastOutput);
    TY_FIELD(progress);
}

inline void wireFields(WireFields& m, TrainingProgress& v)
{
    TY_FIELD(epoch);
    TY_FIELD(epochs);
    TY_FIELD(step);
    TY_FIELD(steps);
    TY_FIELD(fraction);
    TY_FIELD(endsAt);
    TY_FIELD(lossTag);
    TY_FIELD(loss);
    TY_FIELD(losses);
    TY_FIELD(points);
    TY_FIELD(epochsDone);
}

/// Of a job or its summary. One that was stored without `listedAt` is listed by its creation.
inline void firstTimes(WireFields& m, auto& v)
{
    TY_FIELD(createdAt);
    if (!m.isWriting())
        v.listedAt = v.createdAt;
    TY_FIELD(listedAt);
}

inline void wireFields(WireFields& m, JobSummary& v)
{
    TY_FIELD(id);
    TY_FIELD(name);
    TY_FIELD(description);
    TY_FIELD(project);
    TY_FIELD(owner);
    TY_FIELD(status);
    wireFields(m, v.reason);
    TY_FIELD(stale);
    TY_FIELD(exitCode);
    TY_FIELD(attempt);
    TY_FIELD(cluster);
    TY_FIELD(environment);
    TY_FIELD(resources);
    TY_FIELD(gpuType);
    firstTimes(m, v);
    TY_FIELD(startedAt);
    TY_FIELD(endedAt);
    TY_FIELD(lastOutput);
    TY_FIELD(progress);
    TY_FIELD(group);
    TY_FIELD(groupName);
    TY_FIELD(health);
    TY_FIELD(taskCount);
    TY_FIELD(urgent);
    TY_FIELD(external);
    TY_FIELD(schedulerId);
    TY_FIELD(stoppedWithSweep);
    TY_FIELD(deletedAt);
}

inline void wireFields(WireFields& m, Job& v)
{
    if (m.isWriting()) {
        JobSummary summary = v.summary();
        wireFields(m, summary);
        m.derived("tasks", v.current().tasks);
    } else {
        TY_FIELD(id);
        TY_FIELD(owner);
        firstTimes(m, v);
        TY_FIELD(lastOutput);
        TY_FIELD(progress);
        TY_FIELD(group);
        TY_FIELD(groupName);
        TY_FIELD(stale);
        TY_FIELD(external);
        TY_FIELD(deletedAt);
    }
    TY_FIELD(purgeAt);
    TY_FIELD(series);
    TY_FIELD(rerunOf);
    TY_FIELD(volume);
    TY_FIELD(commandLine);
    TY_FIELD(workFolder);
    TY_FIELD(outputFolder);
    TY_FIELD(checkpointFolder);
    TY_FIELD(account);
    TY_FIELD(engine);
    TY_FIELD(clusterFolder);
    TY_FIELD(attempts);
    TY_FIELD(spec);
    if (v.attempts.isEmpty())
        throw std::invalid_argument("a job has no attempts");
}

inline void wireFields(WireFields& m, JobBatch& v)
{
    TY_FIELD(action);
    TY_FIELD(jobs);
    TY_FIELD(now);
    TY_FIELD(discardCheckpoints);
    TY_FIELD(brief);
    TY_FIELD(overwrite);
}

inline void wireFields(WireFields& m, BatchMessage& v)
{
    TY_FIELD(id);
    TY_FIELD(name);
    TY_FIELD(message);
    TY_FIELD(code);
    m("errors", v.fields);
}

inline void wireFields(WireFields& m, BatchResult& v)
{
    TY_FIELD(ids);
    TY_FIELD(items);
    TY_FIELD(refusals);
    TY_FIELD(warnings);
}

inline void wireFields(WireFields& m, JobEvent& v)
{
    TY_FIELD(time);
    TY_FIELD(attempt);
    TY_FIELD(kind);
    TY_FIELD(level);
    TY_FIELD(status);
    TY_FIELD(message);
    TY_FIELD(task);
    TY_FIELD(line);
    TY_FIELD(code);
}

inline void wireFields(WireFields& m, Footprint& v)
{
    TY_FIELD(logBytes);
    TY_FIELD(outputBytes);
    TY_FIELD(checkpointBytes);
    TY_FIELD(codeBytes);
    TY_FIELD(kept);
}

inline void wireFields(WireFields& m, ItemKey& v)
{
    TY_FIELD(kind);
    TY_FIELD(name);
    TY_FIELD(project);
}

inline void wireFields(WireFields& m, ItemUses::Use& v)
{
    TY_FIELD(id);
    TY_FIELD(name);
    TY_FIELD(project);
    TY_FIELD(status);
}

inline void wireFields(WireFields& m, ItemUses& v)
{
    TY_FIELD(items);
    TY_FIELD(jobs);
    TY_FIELD(jobCount);
}

inline void wireFields(WireFields& m, ConnectionTest& v)
{
    TY_FIELD(ok);
    TY_FIELD(message);
}

inline void wireFields(WireFields& m, MetricSeries& v)
{
    TY_FIELD(metric);
    QString unit = "bytes";
    if (v.metric == Metric::GpuUtilization)
        unit = "percent";
    else if (v.metric == Metric::CpuUsage)
        unit = "cores";
    m.derived("unit", unit);
    TY_FIELD(task);
    TY_FIELD(gpu);
    TY_FIELD(limit);
    TY_FIELD(points);
}

inline void wireFields(WireFields& m, FileEntry& v)
{
    TY_FIELD(path);
    TY_FIELD(kind);
    m("bytes", v.size);
    TY_FIELD(modifiedAt);
    m("executable", v.isExecutable);
}

inline void wireFields(WireFields& m, ViewerTool& v)
{
    TY_FIELD(name);
    TY_FIELD(title);
    TY_FIELD(runsInJob);
    TY_FIELD(takesPort);
    TY_FIELD(framework);
    TY_FIELD(folder);
}

inline void wireFields(WireFields& m, ViewerRequest& v)
{
    TY_FIELD(tool);
    TY_FIELD(jobs);
    TY_FIELD(folder);
    TY_FIELD(port);
    TY_FIELD(start);
    TY_FIELD(allowShared);
}

inline void wireFields(WireFields& m, Viewer& v)
{
    TY_FIELD(id);
    TY_FIELD(tool);
    TY_FIELD(title);
    TY_FIELD(jobs);
    TY_FIELD(jobNames);
    TY_FIELD(folder);
    TY_FIELD(port);
    TY_FIELD(state);
    TY_FIELD(message);
    TY_FIELD(needsConsent);
    TY_FIELD(url);
    TY_FIELD(expiresAt);
    TY_FIELD(owner);
}

inline void wireFields(WireFields& m, Cost& v)
{
    TY_FIELD(gpu);
    TY_FIELD(storage);
    m.derived("total", v.total());
}

inline void wireFields(WireFields& m, Estimate& v)
{
    TY_FIELD(queuePosition);
    TY_FIELD(startsAt);
    TY_FIELD(durationSeconds);
    TY_FIELD(basis);
    TY_FIELD(cost);
    TY_FIELD(spent);
}

inline void wireFields(WireFields& m, Checkpoint& v)
{
    TY_FIELD(name);
    TY_FIELD(path);
    TY_FIELD(bytes);
    TY_FIELD(modifiedAt);
    TY_FIELD(settled);
}

inline void wireFields(WireFields& m, Delivery& v)
{
    TY_FIELD(id);
    TY_FIELD(url);
    TY_FIELD(event);
    TY_FIELD(attempt);
    TY_FIELD(epoch);
    TY_FIELD(createdAt);
    TY_FIELD(state);
    TY_FIELD(tries);
    TY_FIELD(statusCode);
    TY_FIELD(message);
    TY_FIELD(nextTryAt);
}

inline void wireFields(WireFields& m, WebhookKey& v)
{
    TY_FIELD(key);
}

inline void wireFields(WireFields& m, PlannedJob& v)
{
    TY_FIELD(name);
    TY_FIELD(commandLine);
}

inline void wireFields(WireFields& m, JobPlan& v)
{
    TY_FIELD(spec);
    TY_FIELD(commandLine);
    TY_FIELD(wait);
    TY_FIELD(script);
    TY_FIELD(sweep);
    TY_FIELD(warning);
    TY_FIELD(estimate);
}
inline void wireFields(WireFields& m, Metrics& v)
{
    TY_FIELD(from);
    TY_FIELD(to);
    TY_FIELD(series);
}
inline void wireFields(WireFields& m, LogLine& v)
{
    TY_FIELD(number);
    TY_FIELD(text);
    TY_FIELD(truncated);
}
inline void wireFields(WireFields& m, LogPage& v)
{
    TY_FIELD(bytes);
    TY_FIELD(totalLines);
    TY_FIELD(lines);
}
inline void wireFields(WireFields& m, LogMatches& v)
{
    TY_FIELD(total);
    TY_FIELD(before);
    TY_FIELD(lines);
}

inline void wireFields(WireFields& m, SnapshotInfo& v)
{
    TY_FIELD(id);
    TY_FIELD(files);
    TY_FIELD(bytes);
}
inline void wireFields(WireFields& m, FreeName& v)
{
    TY_FIELD(name);
}
inline void wireFields(WireFields& m, JobReference& v)
{
    TY_FIELD(id);
}

template <class T>
void wireFields(WireFields& m, Page<T>& v)
{
    TY_FIELD(items);
    TY_FIELD(next);
}

} // namespace ty::wire
