#include "models/domain/job/JobWorkspace.h"

namespace ty {

JobSpec workspaceFor(const Job& job)
{
    const JobSpec& from = job.spec;
    JobSpec spec{.name = from.name.left(80) + "-workspace",
                 .project = from.project,
                 .templateName = workspaceTemplate,
                 .cluster = from.cluster,
                 .environment = from.environment,
                 .baseModel = from.baseModel,
                 .code = from.code,
                 .snapshot = from.snapshot,
                 .commit = from.commit,
                 .link = from.link,
                 .startIn = from.startIn,
                 .workdir = from.hasFolder() ? from.workdir : QString(noFolder),
                 .env = from.env,
                 .shell = from.shell,
                 .compute = from.compute,
                 .data = from.data,
                 .slurm = from.slurm,
                 .kubernetes = from.kubernetes};
    if (spec.slurm)
        spec.slurm->nodes.reset();
    for (qsizetype i = 0; spec.data && i < spec.data->size(); ++i)
        (*spec.data)[i].input.clear();
    if (std::ranges::any_of(job.attempts, [](const Attempt& attempt) { return attempt.runningAt.has_value(); }))
        spec.filesFrom = job.outputFolder.section('/', 0, -2);
    return spec;
}

} // namespace ty
