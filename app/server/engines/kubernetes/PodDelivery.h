#pragma once

#include "app/server/engines/kubernetes/Kubectl.h"
#include "app/server/host/JobFiles.h"
#include "models/core/Background.h"

namespace ty::server {

/// What the pods of a launch are still to be given.
struct PodDelivery {
    struct Target {
        qsizetype task = 0;
        QString pod;
        QString node;
        std::shared_ptr<const ClusterAccount> account;
    };

    Job job;
    kube::Kubectl kubectl;
    JobFiles files;
    bool isOnVolume = false;
    run::Secrets secrets;
    QList<Target> targets;
};

/// Copies the code, and the data that a pod cannot fetch by itself, and then each pod's plan. It blocks, and may be
/// repeated. An error with the code Unreachable is worth another try.
Result<> deliverToPods(const PodDelivery& delivery, const Cancelled& cancelled);

} // namespace ty::server
