#include "app/server/engines/kubernetes/PodDelivery.h"

#include "app/common/protocol/Pod.h"
#include "app/server/engines/kubernetes/Manifests.h"
#include "app/server/engines/launch/Provisioning.h"
#include "app/server/engines/launch/TaskOrders.h"
#include "models/core/Text.h"

#include <QProcess>

#include <csignal>

namespace ty::server {
namespace {

class PodSupplier {
public:
    PodSupplier(const PodDelivery& delivery, const PodDelivery::Target& target, const Cancelled& cancelled)
        : m_delivery(delivery), m_job(delivery.job), m_target(target), m_pod(*target.account),
          m_local(delivery.kubectl.local()), m_cancelled(cancelled)
    {
    }

    Result<> supply()
    {
        draftPlan();
        const bool prepares = m_launch.leads || m_launch.isApart;
        const QString code = fromUtf8(m_launch.codeSource);
        const QString codeInPod = m_job.clusterFolder + "/snapshot";
        if (!code.isEmpty())
            m_launch.codeSource = codeInPod.toStdString();
        if (prepares && !code.isEmpty())
            TRY(carry({.name = Tr::tr("the code"), .path = code}, codeInPod));
        for (qsizetype i = 0; prepares && i < m_job.spec.dataSources().size(); ++i)
            TRY(supplySource(m_job.spec.dataSources().at(i), m_launch.sources.at(i)));
        TRY(supplyExports());
        return m_pod.writeAtomically(run::pod::plan, run::serialize(m_plan)) ? Result<>() : m_pod.unreachableError();
    }

private:
    void draftPlan()
    {
        Job job = m_job;
        for (Task& task : job.current().tasks) {
            task.node = kube::hostOf(job.current().schedulerId, task.name);
            if (job.current().tasks.size() > 1)
                m_plan.hosts.push_back(task.node.toStdString());
        }
        const TaskOrder order = TaskOrders(job, m_delivery.files, m_pod).orderFor(m_target.task);
        m_plan.folder = order.folder.path;
        m_plan.isOnVolume = m_delivery.isOnVolume;
        m_launch = order.launch;
        m_launch.container = {.keepsImageFolder = m_launch.container.keepsImageFolder};
        m_launch.tools.clear();
        m_launch.useCgroup = false;
        m_launch.node = m_target.node.toStdString();
        m_launch.isInPod = true;
        m_launch.isApart = !m_launch.leads && !m_delivery.isOnVolume;
        if (m_launch.isApart) { // A rank's shard of a checkpoint is only in its own pod.
            const std::vector<run::Export> shared = TaskOrders(job, m_delivery.files, m_pod).orderFor(0).launch.exports;
            for (const run::Export& what : shared) {
                if (std::ranges::count(m_launch.exports, what.name, &run::Export::name) == 0)
                    m_launch.exports.push_back(what);
            }
        }
        m_launch.checkpoints.folder = m_job.checkpointFolder.toStdString();
        const QList<int> gpus = job.current().tasks[m_target.task].gpus;
        m_launch.gpus = {gpus.begin(), gpus.end()};
        m_launch.baseVariables.emplace_back("USER", m_job.owner.toStdString());
        m_launch.variables.emplace_back("TRAINYARD_NODE", m_launch.task);
        if (job.spec.deployment.value_or(Deployment{}).type == DeploymentType::Mpi)
            routeMpiThrough(m_launch, run::pod::mailbox, run::pod::runner, !m_launch.leads);
    }

    bool hasTool(const std::string& tool)
    {
        const run::Reply reply = m_pod.ask({run::Verb::Run, {}, 20'000, {}, {tool, "--version"}});
        return m_launch.tools.contains(tool) || (reply.error == 0 && reply.number(0) == 0);
    }

    Result<> supplySource(const DataSource& source, run::Source& provided)
    {
        if (source.kind == DataKind::S3 || source.kind == DataKind::Gcs)
            return lendRclone();
        DataSource unmounted = source;
        unmounted.mountAt.clear();
        const bool isDownload = source.isRemote() && !source.isVolume();
        const bool isFetchedHere = isDownload && !hasTool(source.kind == DataKind::Git ? "git" : "curl");
        if ((isDownload && !isFetchedHere) || provided.isCopied())
            return {};

        const QString place = dataPathOf(unmounted, m_delivery.files.foldersOf(m_job));
        provided.kind = "path";
        provided.link.clear();
        provided.location = place.toStdString();
        if (source.isVolume() && isAbsolute(source.mountAt))
            provided.mountAt.clear();
        return isFetchedHere || source.isCarriedTo(m_job.spec.cluster) ? carry(source, place) : Result<>();
    }

    /// Gives whether it is a bucket.
    bool placeExport(run::Source& to, const Output& output) const
    {
        Output mounted = output;
        if (output.to->isVolume())
            mounted.to = DataSource{.path = output.to->volumePath()};
        to.kind = keyOf(mounted.to->kind).toStdString();
        to.location = exportPlaceOf(m_job, mounted).toStdString();
        return mounted.to->isRemote();
    }

    Result<> supplyExports()
    {
        bool needsRclone = false;
        for (run::Export& what : m_launch.exports)
            needsRclone |=
                placeExport(what.to, *std::ranges::find(m_job.spec.outputs, fromUtf8(what.name), &Output::name));
        // Without a volume, a later attempt takes its checkpoints from their export.
        const auto kept = std::ranges::find_if(
            m_job.spec.outputs, [](const Output& output) { return output.to && output.source() == "checkpoints"; });
        if (kept != m_job.spec.outputs.end() && !m_delivery.isOnVolume && m_launch.attempt > 1) {
            m_launch.restore = launchForSource(*kept->to, m_pod).sources.front();
            needsRclone |= placeExport(m_launch.restore, *kept);
        }
        return needsRclone ? lendRclone() : Result<>();
    }

    /// So that a bucket is reached from the cluster, and exports go on while the server is away.
    Result<> lendRclone()
    {
        if (hasTool("rclone"))
            return {};
        const QString program = m_local.findProgram("rclone");
        if (program.isEmpty())
            return Error{ErrorCode::Invalid,
                         Tr::tr("A bucket needs rclone, which neither the image nor the server's computer has.")};
        m_launch.tools["rclone"] = run::pod::lentTool;
        return pipe({"lend", program}, {}, QString(run::pod::lentTool).section('/', 0, -2), "rclone");
    }

    Result<> carry(const DataSource& source, const QString& place) const
    {
        run::Launch context = launchForSource(source, m_local);
        context.cacheFolder = m_local.storage().cache().toStdString();
        return pipe({"source", "send"}, run::serialize(m_delivery.secrets) + run::serialize(context), place,
                    source.name);
    }

    /// The copy is renamed to `place` last, so whatever is there already is complete.
    Result<> pipe(const QStringList& sending, const std::string& input, const QString& place, const QString& name) const
    {
        if (m_pod.inspect(place).kind != PathInfo::Kind::Missing)
            return {};
        QProcess from;
        QProcess to;
        m_local.configureRunner(from, sending);
        m_local.configureRunner(to, m_delivery.kubectl.approachInside(m_target.pod, kube::sidecarContainer,
                                                                      {run::pod::runner, "receive", place}));
        from.setStandardOutputProcess(&to);
        from.start();
        to.start();
        from.write(QByteArray::fromStdString(input));
        from.closeWriteChannel();
        for (QProcess* process : {&from, &to}) {
            while (process->state() != QProcess::NotRunning && !process->waitForFinished(300)) {
                if (m_cancelled)
                    m_local.sendSignal(process->processId(), SIGKILL);
            }
        }
        if (to.exitStatus() == QProcess::NormalExit && to.exitCode() == 0)
            return {};

        const QString here = QString::fromUtf8(from.readAllStandardError()).simplified();
        const QString there =
            QString::fromUtf8(to.readAllStandardError()).section("trainyard-runner: ", 1).section('\n', 0, 0);
        QString cause = there;
        if (!here.isEmpty() && !here.contains("the connection"))
            cause = here;
        else if (there.contains("cut off"))
            cause = QString();
        if (cause.isEmpty())
            return m_pod.unreachableError();
        return Error{ErrorCode::Storage,
                     Tr::tr("%1 could not be brought into the pod: %2.").arg(inQuotes(name), cause)};
    }

    const PodDelivery& m_delivery;
    const Job& m_job;
    const PodDelivery::Target& m_target;
    const ClusterAccount& m_pod;
    const Account& m_local;
    const Cancelled& m_cancelled;
    run::PodPlan m_plan;
    run::Launch& m_launch = m_plan.launch;
};

} // namespace

Result<> deliverToPods(const PodDelivery& delivery, const Cancelled& cancelled)
{
    for (const PodDelivery::Target& target : delivery.targets) {
        if (cancelled)
            return Error{ErrorCode::Unreachable};
        TRY(PodSupplier(delivery, target, cancelled).supply());
    }
    return {};
}

} // namespace ty::server
