#pragma once

#include "ui/pages/clusters/ShownCluster.h"

#include <QWidget>

namespace ty::ui {

/// The Nodes page: this computer's GPUs or a cluster's nodes, whichever the user picks.
QWidget* makeNodesPages(ServerSession& server, ShownCluster& cluster, QObject* owner,
                        const std::function<void(const QString&)>& showJob);

} // namespace ty::ui
