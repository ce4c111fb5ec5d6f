#pragma once

#include "models/domain/access/ServerInfo.h"
#include "models/domain/job/FileEntry.h"
#include "models/domain/job/JobBatch.h"
#include "models/domain/job/JobPlan.h"
#include "models/domain/job/JobResults.h"
#include "models/domain/job/Viewer.h"
#include "models/domain/library/Library.h"
#include "models/domain/telemetry/Telemetry.h"
#include "models/wire/Wire.h"
#include "models/wire/WireCodec.h"

// The JSON members of each struct. Only Wire.cpp and its other headers include this.
namespace ty::wire {

inline void wireFields(WireFields& m, FieldError& v)
{
    TY_FIELDS(field, message, line);
}

inline void wireFields(WireFields& m, Error& v)
{
    m.derived("type", "urn:trainyard:problem:" + keyOf(v.code));
    QString title = keyOf(v.code).replace('_', ' ');
    m.derived("title", title.replace(0, 1, title[0].toUpper()));
    m.derived("status", httpStatus(v.code));
    m("detail", v.message);
    TY_FIELDS(code);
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
    TY_FIELDS(gpus);
}

inline void wireFields(WireFields& m, Reason& v)
{
    m("reason", v.text);
    m("reasonCode", v.code);
    m("reasonProgress", v.progress);
}

inline void wireFields(WireFields& m, GpuProcess& v)
{
    TY_FIELDS(pid, name);
    m("memoryBytes", v.memory);
}

inline void wireFields(WireFields& m, Gpu& v)
{
    TY_FIELDS(index, name);
    m("memoryBytes", v.memory);
    TY_FIELDS(inUse, mode, outsiders);
}

inline void wireFields(WireFields& m, Machine& v)
{
    TY_FIELDS(name, total, reserved, gpus, gpuProblem, waitingJobs, queuePaused);
    m("storageBytes", v.storage);
}

inline void wireFields(WireFields& m, Task& v)
{
    TY_FIELDS(name, status, node, gpus, pid, exitCode, signal, port);
}

inline void wireFields(WireFields& m, Attempt& v)
{
    TY_FIELDS(number, status);
    wireFields(m, v.reason);
    TY_FIELDS(queuedAt, startedAt, endedAt, tasks, warning, health, origin, notBefore, runningAt, masterPort,
              pauseRequested, decidingTask, handedAt, schedulerId, expectedStart, skipsGrace, discardsCheckpoints,
              ranMs, heldMs, stoppedWithSweep, wasRestored, lastOutput, progress);
}

inline void wireFields(WireFields& m, TrainingProgress& v)
{
    TY_FIELDS(epoch, epochs, step, steps, fraction, endsAt, lossTag, loss, losses, points, epochsDone, resultTag,
              result);
}

/// Of a job or its summary. One that was stored without `listedAt` is listed by its creation.
inline void firstTimes(WireFields& m, auto& v)
{
    TY_FIELDS(createdAt);
    if (!m.isWriting())
        v.listedAt = v.createdAt;
    TY_FIELDS(listedAt);
}

inline void wireFields(WireFields& m, JobSummary& v)
{
    TY_FIELDS(id, name, description, project, owner, status);
    wireFields(m, v.reason);
    TY_FIELDS(stale, exitCode, attempt, cluster, environment, resources, gpuType);
    firstTimes(m, v);
    TY_FIELDS(startedAt, endedAt, lastOutput, progress, group, groupName, health, taskCount, urgent, external,
              schedulerId, stoppedWithSweep, deletedAt);
}

inline void wireFields(WireFields& m, Job& v)
{
    if (m.isWriting()) {
        JobSummary summary = v.summary();
        wireFields(m, summary);
        m.derived("tasks", v.current().tasks);
    } else {
        TY_FIELDS(id, owner);
        firstTimes(m, v);
        TY_FIELDS(lastOutput, progress, group, groupName, stale, external, deletedAt);
    }
    TY_FIELDS(purgeAt, series, rerunOf, volume, commandLine, workFolder, outputFolder, checkpointFolder, account,
              engine, clusterFolder, attempts, spec);
    if (v.attempts.isEmpty())
        throw std::invalid_argument("a job has no attempts");
}

inline void wireFields(WireFields& m, JobBatch& v)
{
    TY_FIELDS(action, jobs, now, discardCheckpoints, brief, overwrite);
}

inline void wireFields(WireFields& m, BatchMessage& v)
{
    TY_FIELDS(id, name, message, code);
    m("errors", v.fields);
}

inline void wireFields(WireFields& m, BatchResult& v)
{
    TY_FIELDS(ids, items, refusals, warnings);
}

inline void wireFields(WireFields& m, JobEvent& v)
{
    TY_FIELDS(time, attempt, kind, level, status, message, task, line, code);
}

inline void wireFields(WireFields& m, Footprint& v)
{
    TY_FIELDS(logBytes, outputBytes, checkpointBytes, codeBytes, kept);
}

inline void wireFields(WireFields& m, ItemKey& v)
{
    TY_FIELDS(kind, name, project);
}

inline void wireFields(WireFields& m, ItemUses::Use& v)
{
    TY_FIELDS(id, name, project, status);
}

inline void wireFields(WireFields& m, ItemUses& v)
{
    TY_FIELDS(items, jobs, jobCount);
}

inline void wireFields(WireFields& m, ConnectionTest& v)
{
    TY_FIELDS(ok, message);
}

inline void wireFields(WireFields& m, MetricSeries& v)
{
    TY_FIELDS(metric);
    QString unit = "bytes";
    if (v.metric == Metric::GpuUtilization)
        unit = "percent";
    else if (v.metric == Metric::CpuUsage)
        unit = "cores";
    m.derived("unit", unit);
    TY_FIELDS(task, gpu, limit, points);
}

inline void wireFields(WireFields& m, FileEntry& v)
{
    TY_FIELDS(path, kind);
    m("bytes", v.size);
    TY_FIELDS(modifiedAt);
    m("executable", v.isExecutable);
}

inline void wireFields(WireFields& m, ViewerTool& v)
{
    TY_FIELDS(name, title, runsInJob, takesPort, framework, folder);
}

inline void wireFields(WireFields& m, ViewerRequest& v)
{
    TY_FIELDS(tool, jobs, folder, port, start, allowShared);
}

inline void wireFields(WireFields& m, Viewer& v)
{
    TY_FIELDS(id, tool, title, jobs, jobNames, folder, port, state, message, needsConsent, url, expiresAt, owner);
}

inline void wireFields(WireFields& m, Cost& v)
{
    TY_FIELDS(gpu, storage);
    m.derived("total", v.total());
}

inline void wireFields(WireFields& m, Estimate& v)
{
    TY_FIELDS(queuePosition, startsAt, durationSeconds, basis, cost, spent);
}

inline void wireFields(WireFields& m, NamedText& v)
{
    TY_FIELDS(name, value);
}

inline void wireFields(WireFields& m, NamedFigure& v)
{
    TY_FIELDS(name, value);
}

inline void wireFields(WireFields& m, MetricResult& v)
{
    TY_FIELDS(name, last, best);
}

inline void wireFields(WireFields& m, Provenance& v)
{
    TY_FIELDS(commit, diff, python, cuda, driver, gpu, packages);
}

inline void wireFields(WireFields& m, JobResults& v)
{
    TY_FIELDS(metrics, parameters, provenance);
}

inline void wireFields(WireFields& m, JobDifference::Change& v)
{
    TY_FIELDS(name, from, to);
}

inline void wireFields(WireFields& m, JobDifference& v)
{
    TY_FIELDS(environment, code);
}

inline void wireFields(WireFields& m, ImportedRun& v)
{
    TY_FIELDS(id, name, change);
}

inline void wireFields(WireFields& m, Checkpoint& v)
{
    TY_FIELDS(name, path, bytes, modifiedAt, settled, complete, step, metrics, best);
}

inline void wireFields(WireFields& m, Delivery& v)
{
    TY_FIELDS(id, url, event, attempt, epoch, createdAt, state, tries, statusCode, message, nextTryAt);
}

inline void wireFields(WireFields& m, WebhookKey& v)
{
    TY_FIELDS(key);
}

inline void wireFields(WireFields& m, PlannedJob& v)
{
    TY_FIELDS(name, commandLine);
}

inline void wireFields(WireFields& m, JobPlan& v)
{
    TY_FIELDS(spec, commandLine, wait, script, sweep, warning, estimate, resume, modelMemory);
}
inline void wireFields(WireFields& m, Metrics& v)
{
    TY_FIELDS(from, to, series);
}
inline void wireFields(WireFields& m, LogLine& v)
{
    TY_FIELDS(number, text, truncated);
}
inline void wireFields(WireFields& m, LogPage& v)
{
    TY_FIELDS(bytes, totalLines, lines);
}
inline void wireFields(WireFields& m, LogMatches& v)
{
    TY_FIELDS(total, before, lines);
}

inline void wireFields(WireFields& m, SnapshotInfo& v)
{
    TY_FIELDS(id, files, bytes);
}
inline void wireFields(WireFields& m, FreeName& v)
{
    TY_FIELDS(name);
}
inline void wireFields(WireFields& m, JobReference& v)
{
    TY_FIELDS(id);
}

template <class T>
void wireFields(WireFields& m, Page<T>& v)
{
    TY_FIELDS(items, next);
}

} // namespace ty::wire
