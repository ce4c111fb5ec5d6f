#pragma once

#include "models/domain/cluster/Capabilities.h"
#include "models/domain/cluster/SlurmOptions.h"
#include "models/domain/spec/Resources.h"

#include <QMap>

namespace ty {

/// As a cluster's `volume`: its jobs must export all that they write.
inline constexpr QLatin1String noVolume("none");
inline constexpr QLatin1String ownClaimName("trainyard");
inline constexpr qint64 defaultVolumeSize = 100 * GiB;

/// How the server reaches a cluster.
struct ClusterAccess {
    std::optional<EngineKind> engine;
    QString ssh;        ///< A host as ssh takes it. Empty if Slurm's commands are on the server's own computer.
    QString workFolder; ///< `~` is the home there, and `{user}` the account's name.
    std::optional<Duration> pollInterval;

    // Of Kubernetes.
    QString context;
    QString space; ///< The namespace.
    QString kubeconfig;
    QString volume; ///< The claim that is mounted at the work folder. If empty, Trainyard makes one. See `noVolume`.
    QString storageClass;  ///< Of the claim that Trainyard makes.
    qint64 volumeSize = 0; ///< The same.
    QString helperImage;
    QString gpuLabel;
    std::optional<int> runAsUser;
    bool autoscales = false;
    std::optional<Duration> pullTimeout; ///< How long Kubernetes may go on failing to start a pod.
    std::optional<Duration> gangTimeout; ///< How long some of a job's pods may hold nodes while others have none.

    bool isSlurm() const { return engine == EngineKind::Slurm; }
    bool isKubernetes() const { return engine == EngineKind::Kubernetes; }
    const Capabilities& capabilities() const { return capabilitiesOf(engine.value_or(EngineKind::Local)); }
    /// Whether it is reached through a kubeconfig's context.
    bool takesContext() const { return isKubernetes(); }
    bool isCluster() const { return capabilities().isRemote; }
    /// Whether it has a disk that can be browsed and uploaded to.
    bool hasDisk() const { return isCluster() && volume != noVolume; }
    QString workFolderOrDefault() const;
    QList<FieldError> check() const;

    bool operator==(const ClusterAccess&) const = default;
};

inline constexpr QLatin1String defaultWorkFolder("~/.trainyard");
inline constexpr QLatin1String defaultPodWorkFolder("/mnt/trainyard");
inline constexpr QLatin1String defaultHelperImage("busybox:1.37");
inline constexpr QLatin1String defaultGpuLabel("nvidia.com/gpu.product");
inline constexpr Duration defaultPullTimeout = std::chrono::minutes(5);
inline constexpr Duration defaultGangTimeout = std::chrono::seconds(30);
inline constexpr Duration defaultPollInterval = std::chrono::seconds(5);

/// An entry of a kubeconfig.
struct KubeContext {
    QString name;
    QString space;
    bool isCurrent = false;
};

struct Partition {
    QString name;
    bool isDefault = false;
    bool isUp = true;
    std::optional<Duration> maxTime;

    bool operator==(const Partition&) const = default;
};

struct ClusterNode {
    Machine machine; ///< Each GPU is named after its type in Slurm.
    QString state;   ///< Slurm's word, such as "idle" or "drained".
    QString reason;  ///< Why it is down or drained.
    QStringList partitions;
    QStringList features;

    bool takesJobs() const;

    bool operator==(const ClusterNode&) const = default;
};

enum class ClusterState {
    Disconnected, ///< Nothing is tried until someone asks.
    Connecting,
    Asking, ///< ssh waits for the answer to `prompt`.
    Ready,
    Degraded, ///< Its files can be reached, but Slurm's controller cannot.
    Unreachable
};

constexpr auto enumKeys(ClusterState)
{
    return std::array{"disconnected", "connecting", "asking", "ready", "degraded", "unreachable"};
}

QString label(ClusterState state);

/// A question of ssh's: a password, a one-time code, or whether to trust a host key.
struct ClusterPrompt {
    QString id;
    QString text;
    bool confirms = false; ///< Takes "yes" or "no". Any other answer is a secret.

    bool operator==(const ClusterPrompt&) const = default;
};

struct PromptAnswer {
    QString id;
    std::optional<QString> answer; ///< None gives the sign-in up.
};

/// One thing that must work before a job can run there.
struct ClusterStep {
    QString name; ///< Such as "connection" or "nodes".
    QString title;
    bool ok = false;
    QString message;
    bool limited = false; ///< Jobs can run, but something else does not work.

    bool operator==(const ClusterStep&) const = default;
};

/// A cluster as one member's account finds it.
struct ClusterStatus {
    QString cluster;
    ClusterState state = ClusterState::Disconnected;
    QString message;
    std::optional<ClusterPrompt> prompt;
    QList<ClusterStep> steps; ///< Up to the first that failed.
    std::optional<Time> seenAt;
    QString account;
    QString home;
    QString workFolder;
    QString slurmVersion;
    QString containerRuntime; ///< Empty if it has none.
    bool isOperator = false;
    QList<Partition> partitions;
    QList<ClusterNode> nodes;
    EngineKind engine = EngineKind::Slurm;
    QString kubernetesVersion;
    bool autoscales = false; ///< If set, the present nodes do not limit what can run.

    /// The sum of the nodes' resources.
    Machine whole() const;
    bool hasFiles() const { return state == ClusterState::Ready || state == ClusterState::Degraded; }
    /// Null if no step has failed.
    const ClusterStep* failedStep() const;
    /// The default one for an empty name, and the first of several.
    const Partition* partition(const QString& name) const;
    /// The nodes that the partition, the constraint and the node names allow.
    QList<ClusterNode> nodesFor(const SlurmOptions& options, const QStringList& nodeNames) const;
    /// Why no node can ever give this to one task, at the fields of `compute` and `slurm`.
    QList<FieldError> neverFits(const Compute& compute, const SlurmOptions& options) const;
    /// "3 nodes · 8 × a100, 2 × v100"
    QString inventory() const;

    bool operator==(const ClusterStatus&) const = default;
};

/// Null for a cluster that is not among them.
const ClusterStatus* findStatus(const QList<ClusterStatus>& statuses, const QString& cluster);

} // namespace ty
