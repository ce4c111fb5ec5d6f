#pragma once

#include "app/server/engines/kubernetes/Kubectl.h"
#include "models/domain/cluster/KubernetesOptions.h"

namespace ty::server::kube {

/// What a Role must allow for this, each as "VERB RESOURCE".
QStringList rightsToClaim();

/// Finds or makes the claim `ownClaimName`, for a cluster that names none. All nodes must be able to write to it, which
/// on a cluster of one node any storage class allows. An error has the code Unreachable if a later try may work, and
/// otherwise says why the namespace gives no volume. It blocks.
Result<> claimVolume(const Kubectl& kubectl, const ClusterStatus& cluster, const ClusterAccess& access,
                     const KubernetesOptions& options);

} // namespace ty::server::kube
