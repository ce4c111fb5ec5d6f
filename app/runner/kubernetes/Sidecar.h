#pragma once

namespace ty::runner {

/// The first process of a pod's second container, which survives when the task's is killed for its memory. It lets the
/// task start once all pods are there, links them, and stays until what the task has left is safe.
int keepPod();

} // namespace ty::runner
