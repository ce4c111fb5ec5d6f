#pragma once

#include "app/server/engines/kubernetes/KubeSite.h"
#include "models/domain/Member.h"

// What a job needs on Kubernetes, as far as that is known without asking the cluster.
namespace ty::server {

/// Gives the paths that lie on the cluster's volume their location, so that they are not looked for on the server.
JobSpec placedOnVolume(JobSpec spec, const KubeSite& site);

/// Why the cluster can never run this resolved spec for this member.
QList<FieldError> checkPodFit(const JobSpec& spec, const KubeSite& site, const Member& member);
/// For any other cluster.
QList<FieldError> refuseVolumes(const JobSpec& spec);

/// What of the job's would go with its pods.
QString podWarning(const JobSpec& spec, const KubeSite& site);
/// The output from which a later attempt can take the checkpoints. Null if there is none.
const Output* checkpointExportOf(const JobSpec& spec);

} // namespace ty::server
