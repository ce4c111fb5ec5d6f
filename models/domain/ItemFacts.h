#pragma once

#include "models/domain/JobFacts.h"
#include "models/domain/Library.h"
#include "models/domain/LibraryItem.h"
#include "models/domain/Queue.h"

// A library item for a person to read, the same in the console and on the command line.
namespace ty {

/// One line: what kind of thing it is, and where or how large.
QString briefOf(const LibraryItem& item);
/// An environment's frameworks with their versions: "torch 2.5.1 · Python 3.12".
QString softwareOf(const LibraryItem& item);
QList<Fact> itemFacts(const LibraryItem& item);

/// What was found on a cluster.
QList<Fact> clusterFacts(const ClusterStatus& status);
/// A node's GPUs, CPUs and memory, each as the share that jobs hold: "1 of 4 a100".
QStringList nodeShares(const Machine& node);
/// Without its tasks.
NodeReport reportOf(const ClusterNode& node);
/// Null for a cluster that is not among them.
const ClusterStatus* findStatus(const QList<ClusterStatus>& statuses, const QString& cluster);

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
