#include "app/server/engines/kubernetes/KubeConnection.h"

#include "app/common/protocol/Pod.h"
#include "app/server/engines/kubernetes/KubeHealthCheck.h"
#include "app/server/engines/kubernetes/OwnClaim.h"
#include "app/server/engines/kubernetes/PodAccounts.h"
#include "models/core/Background.h"
#include "models/core/Text.h"

#include <QDir>
#include <QUrl>

namespace ty::server {
namespace {

/// The name of the claim that pods get. An error has the code Unreachable if a later try may work.
Result<QString> claimFor(const kube::Kubectl& kubectl, const ClusterStatus& cluster, const ClusterAccess& access,
                         const KubernetesOptions& defaults)
{
    if (access.volume == noVolume)
        return Error{ErrorCode::NotFound, Tr::tr("Its “volume” is “none”.")};
    if (!access.volume.isEmpty())
        return access.volume;
    const Result<> claimed = kube::claimVolume(kubectl, cluster, access, defaults);
    if (claimed)
        return QString(ownClaimName);
    if (claimed.error().code == ErrorCode::Unreachable)
        return claimed.error();
    return Error{
        ErrorCode::NotFound,
        Tr::tr("None could be claimed. %1 Give the cluster a “volume” or a “storageClass” that all nodes can write to.")
            .arg(claimed.error().message)};
}

ClusterStep volumeStep(const ClusterAccount* volume, const ClusterAccess& access)
{
    const QString probe = access.workFolderOrDefault() + "/jobs/.probe";
    if (volume->makeFolders(access.workFolderOrDefault() + "/jobs", 0777)
        && volume->writeAtomically(probe.toStdString(), "") && volume->remove(probe))
        return stepNamed("volume", true, Tr::tr("%1 can be written.").arg(access.volume));
    const int error = errno;
    return stepNamed(
        "volume", false,
        error == Account::unreachable
            ? volume->unreachableError().firstMessage()
            : Tr::tr("%1 cannot be written: %2.").arg(access.volume, fromUtf8(std::generic_category().message(error))));
}

QString jobNameOf(const QJsonObject& pod)
{
    const QJsonValue labels = pod["metadata"]["labels"];
    return labels[kube::launchLabel].toString() + '-' + labels[kube::taskLabel].toString();
}

} // namespace

KubeConnection::KubeConnection(const QString& cluster, const Account& local, QString runnerProgram)
    : ClusterConnection({.cluster = cluster, .engine = EngineKind::Kubernetes}, local),
      m_runnerProgram(std::move(runnerProgram))
{
    m_retry.setSingleShot(true);
    connect(&m_retry, &QTimer::timeout, this, [this] { startHealthCheck(false); });
}

void KubeConnection::configure(const LibraryItem& cluster)
{
    const bool hasNewDefaults =
        std::exchange(m_defaults, cluster.spec.kubernetesOptions()) != cluster.spec.kubernetesOptions();
    if ((std::exchange(m_access, cluster.access) == cluster.access && !hasNewDefaults) || !m_isAwake)
        return;
    m_status.state = ClusterState::Connecting;
    m_found = {};
    arrangeWatches();
    startHealthCheck(false);
}

void KubeConnection::close()
{
    if (!std::exchange(m_isAwake, false))
        return;
    m_healthCheck.abandon();
    take({.cluster = m_status.cluster,
          .message = Tr::tr("The cluster has been deleted."),
          .engine = EngineKind::Kubernetes},
         {});
}

void KubeConnection::wake()
{
    if (!std::exchange(m_isAwake, true)) {
        m_status.state = ClusterState::Connecting;
        startHealthCheck(false);
    }
}

void KubeConnection::test()
{
    m_isAwake = true;
    m_failures = 0;
    startHealthCheck(true);
}

void KubeConnection::startHealthCheck(bool triesVolume)
{
    m_retry.stop();
    m_isChecking = true;
    m_kubectl = kube::Kubectl(local(), m_access);
    const auto look = [=, kubectl = m_kubectl, name = m_status.cluster, access = m_access, defaults = m_defaults,
                       runner = m_runnerProgram] {
        ClusterStatus status = kube::checkHealth(kubectl, name, access);
        Discovery found;
        if (status.state != ClusterState::Ready)
            return std::pair(status, found);
        const Result<QString> claim = claimFor(kubectl, status, access, defaults);
        found.gpuRuntimeClass = kube::findGpuRuntimeClass(kubectl, status);
        if (claim) {
            ClusterAccess withClaim = access;
            withClaim.volume = found.claim = *claim;
            found.volume = std::make_shared<kube::VolumeAccount>(kubectl, status, withClaim, defaults, runner);
            if (triesVolume)
                status.steps << volumeStep(found.volume.get(), withClaim);
        } else if (claim.error().code == ErrorCode::Unreachable) {
            status.state = ClusterState::Unreachable;
            status.message = claim.error().message;
        } else {
            found.whyNoVolume = claim.error().message;
            status.steps << stepNamed("volume", true,
                                      found.whyNoVolume + ' ' + Tr::tr("Jobs must export all that they write."));
            status.steps.last().limited = true;
        }
        return std::pair(status, found);
    };
    inBackground(look).then(m_healthCheck.next(), [this](const auto& found) { take(found.first, found.second); });
}

ClusterAccess KubeConnection::access() const
{
    ClusterAccess access = m_access;
    access.volume = m_found.claim;
    return access;
}

std::shared_ptr<const ClusterAccount> KubeConnection::volumeOf(const Job& job) const
{
    return m_access.volume.isEmpty() && job.volume.isEmpty() ? nullptr : account();
}

void KubeConnection::take(const ClusterStatus& status, const Discovery& found)
{
    m_isChecking = false;
    m_retry.stop();
    m_found = found;
    const ClusterStatus before = std::exchange(m_status, status);
    m_failures = m_status.state == ClusterState::Ready ? 0 : m_failures + 1;
    if (m_failures > 0) {
        m_status.seenAt = before.seenAt;
        m_status.nodes = before.nodes;
    }
    // A sign-in plugin may open a browser at each try.
    if (m_status.state == ClusterState::Unreachable)
        m_retry.start(m_status.message.contains("getting credentials")
                          ? Duration(5min)
                          : std::min<Duration>(500ms * (1 << std::min(m_failures, 8)), 30s));
    arrangeWatches();
    emit changed();
}

void KubeConnection::loseTouch(const QString& message)
{
    if (m_isChecking) { // The health check sets the state, and starts the watches again.
        m_status.state = ClusterState::Connecting;
    } else {
        m_status.state = ClusterState::Unreachable;
        m_status.message = message;
        m_status.seenAt = now();
        m_retry.start(1s);
    }
    arrangeWatches();
    emit changed();
}

void KubeConnection::setWatching(bool isWatching)
{
    m_isWatching = isWatching;
    arrangeWatches();
}

void KubeConnection::arrangeWatches()
{
    const bool isWanted = m_isWatching && m_status.state == ClusterState::Ready;
    if (isWanted == (m_podWatch != nullptr))
        return;
    const QString ours =
        "?labelSelector=" + QString::fromLatin1(QUrl::toPercentEncoding(kube::managerLabel + QString("=trainyard")));
    for (const auto& [watch, path] : {std::pair(&m_podWatch, m_kubectl.pathOf("pods") + ours),
                                      {&m_jobWatch, m_kubectl.pathOf("jobs") + ours},
                                      {&m_eventWatch, m_kubectl.pathOf("events") + '?'}}) {
        if (!isWanted) {
            (*watch)->disconnect(this);
            std::exchange(*watch, nullptr)->deleteLater();
            continue;
        }
        *watch = new kube::ObjectWatch(m_kubectl, path, this);
        connect(*watch, &kube::ObjectWatch::failed, this, &KubeConnection::loseTouch);
        connect(*watch, &kube::ObjectWatch::changed, this, [this, isOfPods = watch == &m_podWatch] {
            if (isOfPods)
                indexPods();
            emit objectsChanged();
        });
    }
    if (!isWanted) {
        m_accounts.clear();
        if (!m_isWatching)
            m_pods.clear();
        return;
    }
    connect(m_podWatch, &kube::ObjectWatch::removed, this, [this](const QJsonObject& pod) {
        if (const auto known = m_pods.find(jobNameOf(pod)); known != m_pods.end() && known->name() == kube::nameOf(pod))
            known->json = pod;
    });
}

void KubeConnection::indexPods()
{
    for (kube::Pod& pod : m_pods)
        pod.isGone = !m_podWatch->objects().contains(pod.name());
    // Kueue suspends a Job to preempt it, which may then get a second pod. Only the first is ours.
    for (const QJsonObject& json : m_podWatch->objects()) {
        if (kube::Pod& pod = m_pods[jobNameOf(json)]; !pod.wasSeen() || pod.name() == kube::nameOf(json))
            pod = {json};
    }
    m_accounts.removeIf([this](const auto& entry) { return !m_podWatch->objects().contains(entry.key()); });
}

bool KubeConnection::isCurrent() const
{
    return m_podWatch && m_podWatch->hasListed() && m_jobWatch->hasListed() && m_eventWatch->hasListed();
}

kube::Pod KubeConnection::podOf(const QString& launch, const QString& task) const
{
    return m_pods.value(launch + '-' + task);
}

QJsonObject KubeConnection::jobOf(const QString& launch, const QString& task) const
{
    return m_jobWatch ? m_jobWatch->objects().value(launch + '-' + task) : QJsonObject();
}

QList<kube::PodEvent> KubeConnection::eventsOf(const QString& launch, const QString& task) const
{
    const QString job = launch + '-' + task;
    QList<kube::PodEvent> events;
    for (const auto& [name, event] :
         (m_eventWatch ? m_eventWatch->objects() : QHash<QString, QJsonObject>()).asKeyValueRange()) {
        if (name.startsWith(job + '.') || name.startsWith(job + '-'))
            events << kube::eventFrom(event);
    }
    // An event's name ends in its time, to the nanosecond.
    std::ranges::sort(events, {}, [](const kube::PodEvent& event) { return event.name.section('.', -1); });
    return events;
}

std::shared_ptr<const ClusterAccount> KubeConnection::accountIn(const kube::Pod& pod) const
{
    if (pod.phaseOf(kube::sidecarContainer) != kube::ContainerPhase::Running)
        return nullptr;
    std::shared_ptr<const ClusterAccount>& account = m_accounts[pod.name()];
    if (!account) {
        const QStringList approach = m_kubectl.approachInside(pod.name(), kube::sidecarContainer, {run::pod::runner});
        account = std::make_shared<ClusterAccount>(local(), approach, m_status, run::pod::runner);
    }
    return account;
}

void KubeConnection::forget(const QString& launch)
{
    m_accounts.removeIf([&launch](const auto& entry) { return entry.key().startsWith(launch); });
    m_pods.removeIf([&launch](const auto& entry) { return entry.key().startsWith(launch); });
}

kube::PodLaunch KubeConnection::launchOf(const Job& job) const
{
    kube::PodLaunch launch{.job = job, .access = access(), .gpuRuntimeClass = m_found.gpuRuntimeClass};
    launch.job.spec.kubernetes = m_defaults.overlaidWith(job.spec.kubernetesOptions());
    for (const ClusterNode& node : m_status.nodes) {
        if (const QString name = node.machine.gpus.value(0).name; !name.isEmpty() && !launch.gpuNames.contains(name))
            launch.gpuNames << name;
    }
    return launch;
}

Call<> KubeConnection::refreshNodes()
{
    return m_nodesRefresh.share(defer([this](const Owner& owner) { return fetchNodes(owner); }),
                                m_access.pollInterval.value_or(defaultPollInterval));
}

Async<Result<>> KubeConnection::fetchNodes(Owner owner)
{
    const auto find = [kubectl = m_kubectl, access = m_access] { return kube::findNodes(kubectl, access); };
    const Result<QList<ClusterNode>> nodes = co_await inBackground(find).on(owner);
    if (!nodes) {
        Error error = nodes.error();
        if (error.code == ErrorCode::Forbidden)
            error.message =
                Tr::tr("Your account may not list the nodes of %1. Jobs need no such right.").arg(m_status.cluster);
        co_return error.orAt("cluster");
    }
    if (std::exchange(m_status.nodes, *nodes) != *nodes)
        emit changed();
    co_return {};
}

QList<FieldError> KubeConnection::whyResultsWouldBeLost(const JobSpec& spec) const
{
    if (!m_found.claim.isEmpty())
        return {};
    QStringList unexported{"output", "checkpoints", "."};
    for (const Output& output : spec.outputs) {
        if (output.to)
            unexported.removeAll(QDir::cleanPath(output.source()));
    }
    if (unexported.isEmpty())
        return {};
    for (QString& source : unexported)
        source = inQuotes("from: " + source);
    return {{"outputs", Tr::tr("%1 has no volume, so the job's results would go with its pod. %2 Without one, a job "
                               "needs an export for each of %3.")
                            .arg(spec.cluster, m_found.whyNoVolume, unexported.join(", "))}};
}

} // namespace ty::server
