#pragma once

#include "app/common/protocol/Launch.h"
#include "models/domain/job/Job.h"

#include <QJsonObject>

// The objects that a job becomes. They are built as data, so no text of a user's is ever taken for YAML.
namespace ty::server::kube {

inline constexpr QLatin1String namePrefix("ty-");
inline constexpr QLatin1String managerLabel("app.kubernetes.io/managed-by");
inline constexpr QLatin1String launchLabel("trainyard/launch");
inline constexpr QLatin1String taskLabel("trainyard/task");
inline constexpr QLatin1String gpuResource("nvidia.com/gpu");

// The containers of a pod.
inline constexpr QLatin1String initContainer("receive");
inline constexpr QLatin1String taskContainer("task");
inline constexpr QLatin1String sidecarContainer("keeper");

/// One hand-over of an attempt.
struct PodLaunch {
    Job job; ///< Its `schedulerId` names the objects, and its spec has the cluster's defaults.
    ClusterAccess access;
    QStringList gpuNames; ///< The values of the nodes' GPU label, if they are known.
    run::Secrets secrets;
    QString teamKey;
    QStringList readJobs;    ///< Its owner's other jobs whose folders it names.
    QString gpuRuntimeClass; ///< For a task with GPUs, if the job has chosen none.
};

/// A new name for a launch, which is a valid start of the name of any object, whatever the job is called.
QString newLaunchName(const QString& jobName);
/// The host name under which the other pods find a task's pod.
QString hostOf(const QString& launch, const QString& task);

/// The Service gives the pods their host names, and owns all other objects, so that they are deleted with it.
QJsonObject serviceOf(const PodLaunch& launch);
/// The Secrets, and a Job for each task.
QList<QJsonObject> ownedObjectsOf(const PodLaunch& launch, const QString& serviceUid);
/// All of them as YAML, with the Secrets' values masked.
QString manifestsOf(const PodLaunch& launch);

/// The claim that Trainyard makes.
QJsonObject claimOf(const ClusterAccess& access, const QString& accessMode);

/// The Job of a small pod through which the cluster's volume is reached. It ends once it has not been used for a while.
QJsonObject helperOf(const QString& name, const ClusterAccess& access, const KubernetesOptions& options);
inline constexpr const char* helperUseMark = "/trainyard/used";

} // namespace ty::server::kube
