#pragma once

#include "models/domain/cluster/Cluster.h"
#include "models/domain/library/Library.h"

namespace ty {

/// Whether a size would start on a machine.
struct Fit {
    enum Kind { StartsNow, Waits, Never, Unknown };
    Kind kind = StartsNow;
    QString verdict;
    QString reason;

    QString text() const { return (verdict + ". " + reason).trimmed(); }
    static Fit of(const Compute& compute, const Machine& machine);
    /// Of a part of a job, on its cluster. `machine` is the server's own.
    static Fit of(const JobSpec& part, const Library& library, const Machine& machine,
                  const QList<ClusterStatus>& clusters);
};

} // namespace ty
