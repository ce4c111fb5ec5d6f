#pragma once

namespace ty::runner {

/// The first process of a pod's task container. It starts the task's runner once the sidecar says so, tells it of new
/// orders, and repeats its log for `kubectl logs`. Gives the exit code that Kubernetes should show.
int supervisePod();

} // namespace ty::runner
