#include "app/server/jobs/PodFit.h"

#include "app/server/host/PathChecks.h"
#include "models/domain/Limits.h"
#include "models/domain/Text.h"

#include <QDir>

namespace ty::server {
namespace {

bool liesOnVolume(const QString& path, const ClusterAccess& access)
{
    return !access.volume.isEmpty()
           && (QDir::cleanPath(path) + '/').startsWith(QDir::cleanPath(access.workFolderOrDefault()) + '/');
}

} // namespace

JobSpec placedOnVolume(JobSpec spec, const KubeSite& site)
{
    for (qsizetype i = 0; spec.data && i < spec.data->size(); ++i) {
        if (DataSource& source = (*spec.data)[i];
            source.isCarriedTo(spec.cluster) && liesOnVolume(source.path, site.access()))
            source.locations.insert(spec.cluster, source.path);
    }
    return spec;
}

QList<FieldError> checkPodFit(const JobSpec& spec, const KubeSite& site, const Member& member)
{
    QList<FieldError> faults;
    if (!spec.isInContainer())
        faults << FieldError{
            "environment",
            Tr::tr("On %1 a job runs in a container. Choose an environment that has an image.").arg(spec.cluster)};
    if (spec.command.arguments.value(0) == imageCommand)
        faults << FieldError{"command", Tr::tr("Kubernetes does not tell an image's own command. Say what to run.")};
    if (!spec.links().isEmpty())
        faults << FieldError{
            "link",
            Tr::tr("A link would lead to a folder that a pod does not have. Make it a data source with a “mountAt”.")};
    for (int i = 0; const DataSource& source : spec.dataSources()) {
        const QString field = QString("data[%1].path").arg(i++);
        if (const auto fault =
                source.isCarriedTo(spec.cluster) ? sourcePathFault(site.local(), source.path) : std::nullopt)
            faults << FieldError{
                field, *fault + ' ' + Tr::tr("If it is in the image, give it a location on %1.").arg(spec.cluster)};
    }
    for (int i = 0; const Output& output : spec.outputs) {
        const QString field = QString("outputs[%1].to").arg(i++);
        if (output.to && !output.to->isRemote() && !liesOnVolume(output.to->path, site.access()))
            faults << FieldError{
                field, Tr::tr("%1 would be a folder of the pod, and go with it. Export to a volume or a bucket.")
                           .arg(inQuotes(output.to->path))};
    }
    if (const QString from = spec.checkpointPolicy().from; !from.isEmpty() && !liesOnVolume(from, site.access()))
        faults << FieldError{
            "checkpoints.from",
            (site.access().volume.isEmpty()
                 ? Tr::tr("%1 has no volume, so a job there starts from a checkpoint only as a data source.")
                 : Tr::tr("It must lie on the volume of %1. Give any other as a data source."))
                .arg(spec.cluster)};
    if (!spec.kubernetesOptions().priorityClass.isEmpty() && member.whyNotUrgent())
        faults << FieldError{"kubernetes.priorityClass",
                             Tr::tr("Only a member who may submit urgent jobs may choose a priority class.")};

    if (spec.deployment.value_or(Deployment{}).taskCount() > limits::tasks) // That is refused with its own reason.
        return faults;
    const ClusterStatus& cluster = site.status();
    const QList<FieldError> misfits =
        neverFitsAnyTask(spec, [&cluster](const Compute& compute) { return cluster.neverFits(compute, {}); });
    Resources all{0};
    for (const ClusterNode& node : cluster.nodes)
        all += node.machine.total;
    const Resources needed = totalOf(spec.tasks());
    const bool isTooLarge = needed.gpus > all.gpus || needed.milliCpus > all.milliCpus || needed.memory > all.memory;
    if (misfits.isEmpty() && isTooLarge && !cluster.nodes.isEmpty() && !cluster.autoscales)
        faults << FieldError{"deployment", Tr::tr("Together the tasks need %1, and all of %2 has %3.")
                                               .arg(describeResources(needed), spec.cluster, describeResources(all))};
    return faults + misfits;
}

QList<FieldError> refuseVolumes(const JobSpec& spec)
{
    QList<FieldError> faults;
    const auto check = [&faults](const DataSource& source, const QString& field) {
        if (source.isVolume())
            faults << FieldError{
                field, Tr::tr("Only Kubernetes can mount %1. Give its path here instead.").arg(inQuotes(source.url))};
    };
    for (int i = 0; const DataSource& source : spec.dataSources())
        check(source, QString("data[%1]").arg(i++));
    for (int i = 0; const Output& output : spec.outputs)
        check(output.to.value_or(DataSource{}), QString("outputs[%1].to").arg(i++));
    return faults;
}

QString podWarning(const JobSpec& spec, const KubeSite& site)
{
    QStringList warnings;
    if (spec.slurm)
        warnings << Tr::tr("Its options for Slurm do not count on Kubernetes.");
    if (site.access().volume.isEmpty() && !checkpointExportOf(spec) && spec.checkpointPolicy().enabled != false)
        warnings << Tr::tr("%1 has no volume, so the checkpoints go with the pod. To keep them, export an output named "
                           "“checkpoints”.")
                        .arg(spec.cluster);
    return warnings.join(' ');
}

const Output* checkpointExportOf(const JobSpec& spec)
{
    const auto found = std::ranges::find_if(
        spec.outputs, [](const Output& output) { return output.to && output.source() == "checkpoints"; });
    return found == spec.outputs.end() ? nullptr : &*found;
}

} // namespace ty::server
