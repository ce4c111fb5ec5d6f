#include "app/server/engines/kubernetes/KubernetesEngine.h"

#include "app/common/protocol/Pod.h"
#include "app/server/engines/remote/Mirror.h"
#include "app/server/host/PathChecks.h"
#include "models/core/Limits.h"
#include "models/core/Text.h"
#include "models/domain/spec/SpecPaths.h"

#include <QDir>

#include <numeric>

namespace ty::server {
namespace {

bool liesOnVolume(const QString& path, const ClusterAccess& access)
{
    return !access.volume.isEmpty()
           && (QDir::cleanPath(path) + '/').startsWith(QDir::cleanPath(access.workFolderOrDefault()) + '/');
}

} // namespace

KubernetesEngine::KubernetesEngine(const EngineSetup& setup)
    : RemoteEngine(std::make_unique<KubeConnection>(setup.cluster, setup.local, setup.runnerProgram), setup.files),
      m_connection(static_cast<KubeConnection&>(connection())), m_reconciler(*this, m_connection)
{
}

// A pod has no home, and gets copies of what is in the server's. Paths on the cluster's volume get their location, so
// that they are not looked for on the server.
JobSpec KubernetesEngine::localized(const JobSpec& spec, const Account& account) const
{
    JobSpec placed = withClusterHome(spec, account.home());
    for (qsizetype i = 0; placed.data && i < placed.data->size(); ++i) {
        if (DataSource& source = (*placed.data)[i];
            source.isCarriedTo(placed.cluster) && liesOnVolume(source.path, m_connection.access()))
            source.locations.insert(placed.cluster, source.path);
    }
    return placed;
}

QList<FieldError> KubernetesEngine::validate(const JobSpec& spec, const Member& member, const Account&) const
{
    QList<FieldError> errors = m_connection.whyResultsWouldBeLost(spec);
    if (!spec.isInContainer())
        errors << FieldError{
            "environment",
            Tr::tr("On %1 a job runs in a container. Choose an environment that has an image.").arg(spec.cluster)};
    if (spec.command.arguments.value(0) == imageCommand)
        errors << FieldError{"command", Tr::tr("Kubernetes does not tell an image's own command. Say what to run.")};
    if (!spec.links().isEmpty())
        errors << FieldError{
            "link",
            Tr::tr("A link would lead to a folder that a pod does not have. Make it a data source with a “mountAt”.")};
    for (int i = 0; const DataSource& source : spec.dataSources()) {
        const QString field = QString("data[%1].path").arg(i++);
        if (const auto error =
                source.isCarriedTo(spec.cluster) ? sourcePathError(m_connection.local(), source.path) : std::nullopt)
            errors << FieldError{
                field, *error + ' ' + Tr::tr("If it is in the image, give it a location on %1.").arg(spec.cluster)};
    }
    for (int i = 0; const Output& output : spec.outputs) {
        const QString field = QString("outputs[%1].to").arg(i++);
        if (output.to && !output.to->isRemote() && !liesOnVolume(output.to->path, m_connection.access()))
            errors << FieldError{
                field, Tr::tr("%1 would be a folder of the pod, and go with it. Export to a volume or a bucket.")
                           .arg(inQuotes(output.to->path))};
    }
    if (const QString from = spec.checkpointPolicy().from;
        !from.isEmpty() && !liesOnVolume(from, m_connection.access()))
        errors << FieldError{
            "checkpoints.from",
            (m_connection.access().volume.isEmpty()
                 ? Tr::tr("%1 has no volume, so a job there starts from a checkpoint only as a data source.")
                 : Tr::tr("It must lie on the volume of %1. Give any other as a data source."))
                .arg(spec.cluster)};
    if (!spec.kubernetesOptions().priorityClass.isEmpty() && member.whyNotUrgent())
        errors << FieldError{"kubernetes.priorityClass",
                             Tr::tr("Only a member who may submit urgent jobs may choose a priority class.")};

    if (spec.deployment.value_or(Deployment{}).taskCount() > limits::tasks) // That is refused with its own reason.
        return errors;
    const ClusterStatus& cluster = m_connection.status();
    const QList<FieldError> misfits =
        neverFitsAnyTask(spec, [&cluster](const Compute& compute) { return cluster.neverFits(compute, {}); });
    const Resources all = cluster.whole().total;
    const Resources needed = totalOf(spec.tasks());
    const bool isTooLarge = needed.gpus > all.gpus || needed.milliCpus > all.milliCpus || needed.memory > all.memory;
    if (misfits.isEmpty() && isTooLarge && !cluster.nodes.isEmpty() && !cluster.autoscales)
        errors << FieldError{"deployment", Tr::tr("Together the tasks need %1, and all of %2 has %3.")
                                               .arg(describeResources(needed), spec.cluster, describeResources(all))};
    return errors + misfits;
}

QString KubernetesEngine::preview(const JobSpec& spec) const
{
    const QString name = kube::newLaunchName(spec.name).section('-', 0, -2) + "-xxxxxxxx";
    return kube::manifestsOf(
        m_connection.launchOf({.id = "JOB-ID", .spec = spec, .attempts = {{.schedulerId = name}}}));
}

QStringList KubernetesEngine::approachTo(const Job& job, const QString& task) const
{
    return m_connection.kubectl().approachInside(m_connection.podOf(job.current().schedulerId, task).name(),
                                                 kube::taskContainer, {run::pod::runner});
}

std::shared_ptr<const Account> KubernetesEngine::files(const Job& job) const
{
    std::shared_ptr<const Account> account;
    if (holdsResources(job.status()))
        account =
            m_connection.accountIn(m_connection.podOf(job.current().schedulerId, job.current().tasks.first().name));
    if (!account)
        account = m_connection.volumeOf(job);
    return account ? account
                   : accountOfCopies(jobFiles().ownerOf(job.id), job.clusterFolder,
                                     jobFiles().copyOf(job, job.clusterFolder));
}

qsizetype KubernetesEngine::openSlots() const
{
    return m_reconciler.isCurrent() ? std::numeric_limits<qsizetype>::max() : 0;
}

Assignment KubernetesEngine::assign(const Job& job) const
{
    Assignment assignment = RemoteEngine::assign(job);
    for (qsizetype i = 0; const PlannedTask& planned : job.spec.tasks()) {
        QList<int>& gpus = assignment.tasks[i++].gpus; // A pod numbers its own from 0.
        gpus.resize(planned.resources().gpus);
        std::iota(gpus.begin(), gpus.end(), 0);
    }
    assignment.schedulerId = kube::newLaunchName(job.spec.name);
    assignment.volume = m_connection.access().volume;
    return assignment;
}

} // namespace ty::server
