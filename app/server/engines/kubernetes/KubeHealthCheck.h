#pragma once

#include "app/server/engines/kubernetes/Kubectl.h"

namespace ty::server::kube {

/// What a Role must allow in the namespace, each as "VERB RESOURCE". packaging/kubernetes/role.yaml has the same, and
/// those to claim a volume.
QStringList neededRights();

/// The steps of Test that need no pod. It blocks.
ClusterStatus checkHealth(const Kubectl& kubectl, const QString& cluster, const ClusterAccess& access);

/// `nvidia` if the cluster has that runtime class. On k3s a pod gets no GPU driver without it. It blocks.
QString findGpuRuntimeClass(const Kubectl& kubectl, const ClusterStatus& cluster);

/// With what is held of them, as far as the account may see that. Forbidden if it may list no nodes. It blocks.
Result<QList<ClusterNode>> findNodes(const Kubectl& kubectl, const ClusterAccess& access);

} // namespace ty::server::kube
