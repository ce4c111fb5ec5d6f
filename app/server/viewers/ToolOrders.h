#pragma once

#include "app/server/engines/EngineRegistry.h"
#include "app/server/jobs/submit/JobSecrets.h"
#include "app/server/viewers/ToolProcess.h"
#include "models/domain/job/Viewer.h"

namespace ty::server {

/// Says how a tool is started: in a running job, or by itself on the files of jobs.
struct ToolOrders {
    const JobSecrets& secrets;
    const LibraryService& libraries;
    EngineRegistry& engines;
    JobFiles files;

    Result<ToolProcess::Order> inJob(const ToolRecipe& recipe, const Job& job, int port) const;
    Result<ToolProcess::Order> forFiles(const Member& member, const ToolRecipe& recipe, const Viewer& viewer,
                                        const QList<Job>& jobs) const;
    Environment environmentWith(const Member& member, const QString& program, const Job& job) const;
};

/// With several jobs, each has a folder in what the tool reads.
QString logdirOf(const Viewer& viewer, const QString& logdir, qsizetype index);

} // namespace ty::server
