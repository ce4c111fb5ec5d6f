#pragma once

#include "app/common/protocol/Pod.h"
#include "app/server/engines/Engine.h"
#include "app/server/engines/kubernetes/Kubectl.h"
#include "app/server/engines/kubernetes/PodStatus.h"
#include "app/server/host/JobFiles.h"

// One look at the files of a launch's tasks.
namespace ty::server {

struct PodObservation {
    kube::Pod pod;                                 ///< As it was before its files were read.
    std::shared_ptr<const ClusterAccount> sidecar; ///< While that runs.

    // Kept from poll to poll.
    std::optional<std::shared_ptr<const Account>> finalDump; ///< Null once it is known that there is none.
    run::Fetched fetched;
    TaskReport report;
    bool hasRunner = false;
    bool isFinal = false; ///< The task has ended, and the server has all of it that it will ever get.

    // Found anew in each poll.
    bool wasCutOff = false;
    bool lacksPlan = false;
    bool grew = false;
    bool hasMore = false;
    QString notice;
};

struct PodPoll {
    Job job;
    kube::Kubectl kubectl;
    std::shared_ptr<const ClusterAccount> volume;
    QList<PodObservation> observations; ///< In the order of the tasks.
};

/// Reads each task from its pod while that runs, then from what its sidecar has left, and else from the volume. Also
/// carries out Stop and Pause. It blocks.
PodPoll makePodPoll(PodPoll poll, const JobFiles& files);

} // namespace ty::server
