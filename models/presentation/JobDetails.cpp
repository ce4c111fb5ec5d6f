#include "models/presentation/JobDetails.h"

#include "models/domain/launch/CommandLine.h"
#include "models/domain/spec/JobFields.h"

namespace ty {
namespace {

QString computeByRole(const JobSpec& spec)
{
    if (!spec.isDistributed())
        return describeCompute(spec.compute.value_or(Compute{}));
    QStringList lines;
    for (const PlannedTask& task : spec.tasks()) {
        if (task.index == 0 && task.resources().milliCpus > 0)
            lines << label(task.role) + ": " + describeCompute(task.compute);
    }
    return lines.join('\n');
}

QString recoveryText(const JobSpec& spec)
{
    QStringList parts;
    if (spec.maxRestarts > 0)
        parts << counted(*spec.maxRestarts, Tr::tr("restart in place"), Tr::tr("restarts in place"));
    if (spec.backoffLimit > 0)
        parts << counted(*spec.backoffLimit, Tr::tr("retry through the queue"), Tr::tr("retries through the queue"));
    return parts.join(", ");
}

QString queueText(const JobSpec& spec)
{
    if (spec.isUrgent())
        return jobField("urgent").label;
    return spec.preemptible == true ? jobField("preemptible").label : QString();
}

QString checkpointText(const JobSpec& spec)
{
    const CheckpointPolicy policy = spec.checkpointPolicy();
    if (!spec.checkpoints || policy.enabled == false)
        return spec.checkpoints ? Tr::tr("Off") : QString();
    const QStringList often{Tr::tr("Every epoch"), Tr::tr("Every hour"), Tr::tr("By steps")};
    return often.at(static_cast<qsizetype>(policy.frequency.value_or(CheckpointFrequency::Epoch))) + " · "
           + (policy.keep ? Tr::tr("the newest %1 are kept").arg(*policy.keep) : Tr::tr("all are kept"));
}

} // namespace

QList<Detail> jobDetails(const Job& job)
{
    const JobSpec& spec = job.spec;
    if (job.current().reason.code == ReasonCode::Imported)
        return withValues({{Tr::tr("Imported from"), spec.description, true},
                           {Tr::tr("Imported by"), job.owner},
                           {Tr::tr("Id"), job.id, true}});
    QList<Detail> details{{jobField("description").label, spec.description},
                          {jobField("command").label, job.commandLine, true},
                          {jobField("workdir").label, job.workFolder, true},
                          {jobField("startIn").label, spec.startIn, true},
                          {Tr::tr("Snapshot of"), spec.code.text(), true}};
    if (job.external) // Its environment and the rest are in a script that Trainyard has not seen.
        details << Detail{Tr::tr("Started with"), Tr::tr("sbatch, outside Trainyard")}
                << Detail{jobField("cluster").label, spec.cluster}
                << Detail{Tr::tr("Slurm job"), job.current().schedulerId, true}
                << Detail{jobField("slurm").label, spec.slurmOptions().brief()}
                << Detail{jobField("compute").label, computeByRole(spec)};
    else
        details << setUpDetails(job);
    details << Detail{Tr::tr("Folder on %1").arg(spec.cluster), job.clusterFolder, true}
            << Detail{Tr::tr("Created"),
                      Tr::tr("%1 by %2").arg(toLocal(job.createdAt).toString("yyyy-MM-dd HH:mm:ss"), job.owner)}
            << Detail{Tr::tr("Id"), job.id, true};
    return withValues(details);
}

QList<Detail> setUpDetails(const Job& job)
{
    const JobSpec& spec = job.spec;
    const Environment environment = spec.environment.value_or(Environment{});
    const auto named = [](const char* key) { return jobField(key).label; };
    QStringList variables;
    for (const Variable& variable : spec.env)
        variables << variable.name + '='
                         + (variable.credential.isEmpty()
                                ? shellQuote(variable.value)
                                : Tr::tr("%1 (credential %2)").arg(secretMask, variable.credential));
    QStringList sources;
    for (const DataSource& source : spec.dataSources())
        sources << source.name + ": " + source.location()
                       + (source.mountAt.isEmpty() ? QString() : " → " + source.mountAt);
    QStringList exports;
    for (const Output& output : spec.outputs) {
        if (output.to)
            exports << output.name + " → " + exportPlaceOf(job, output);
    }
    const QString place = spec.isInContainer() ? environment.image : environment.path;

    QList<Detail> details{
        {named("commit"), QString(spec.commit).replace("-dirty", Tr::tr(", with uncommitted changes")), true},
        {named("link"), spec.links().join('\n'), true},
        {named("environment"),
         place.isEmpty() || place == environment.label() ? environment.label() : environment.label() + " · " + place},
        {named("deployment"),
         spec.isDistributed() ? label(spec.deployment->type) + ": " + describeTasks(*spec.deployment) : QString()},
        {named("compute"), computeByRole(spec)},
        {named("cluster"), spec.isOnCluster() ? spec.cluster : QString()},
        {job.capabilities().ownsQueue ? Tr::tr("%1 job").arg(job.capabilities().title) : Tr::tr("Objects"),
         job.attempts.isEmpty() ? QString() : job.current().schedulerId, true},
        {named("kubernetes"), spec.isOnCluster() ? spec.kubernetesOptions().brief() : QString()},
        {named("slurm"), spec.isOnCluster() ? spec.slurmOptions().brief() : QString()},
        {Tr::tr("Set-up lines"), spec.isOnCluster() ? spec.slurmOptions().setup : QString(), true},
        {named("data"), sources.join('\n'), true},
        {named("outputs"), exports.join('\n'), true},
        {named("env"), variables.join('\n'), true},
        {Tr::tr("Output folder"), job.outputFolder, true},
        {named("framework"), spec.framework ? label(*spec.framework) : QString()},
        {named("baseModel"), spec.baseModel},
        {named("logdir"), spec.logdir, true},
        {named("curvePatterns"), spec.curvePatterns.join('\n'), true},
        {named("sweep"), job.groupName},
        {Tr::tr("In the queue"), queueText(spec)},
        {named("timeLimit"), spec.timeLimit ? formatDuration(*spec.timeLimit) : QString()},
        {named("costLimit"), spec.costLimit ? formatMoney(*spec.costLimit) : QString()},
        {Tr::tr("After a failure"), recoveryText(spec)},
        {named("checkpoints"), checkpointText(spec)},
        {Tr::tr("Starts from"), spec.checkpointPolicy().from, true},
        {named("webhooks"), linesOf(spec.receivers(), &Webhook::url), true},
        {named("project"), spec.project},
        {named("template"), spec.templateName},
    };
    return withValues(details);
}

QList<Detail> footprintDetails(const Footprint& footprint)
{
    QList<Detail> details{{Tr::tr("Logs, metrics and events"), formatSize(footprint.logBytes)}};
    for (const auto& [what, bytes] :
         {std::pair(Tr::tr("Outputs"), footprint.outputBytes),
          std::pair(Tr::tr("Checkpoints"), footprint.checkpointBytes),
          std::pair(Tr::tr("The job's own copy of the code, and what it wrote there"), footprint.codeBytes)}) {
        if (bytes > 0)
            details << Detail{what, formatSize(bytes)};
    }
    return details;
}

QList<Detail> withValues(QList<Detail> details)
{
    details.removeIf([](const Detail& detail) { return detail.value.isEmpty(); });
    return details;
}

} // namespace ty
