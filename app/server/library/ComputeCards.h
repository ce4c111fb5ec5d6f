#pragma once

#include "app/server/library/LibraryService.h"
#include "models/domain/cluster/Cluster.h"
#include "models/domain/library/LibraryItem.h"

#include <QSet>

namespace ty::server {

/// Compute resources for what a cluster has: for each kind of node in each partition, one GPU and a whole node.
QList<LibraryItem> computeCardsFor(const ClusterStatus& cluster);

/// Adds those to the library when a cluster is first ready. A cluster that has any gets no more, so that cards which
/// an admin has changed or deleted stay so.
class ComputeCardOffer : public QObject {
public:
    explicit ComputeCardOffer(LibraryService& library);

    void offer(const ClusterStatus& cluster);

private:
    LibraryService& m_library;
    QSet<QString> m_offered;
};

} // namespace ty::server
