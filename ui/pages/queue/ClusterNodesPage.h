#pragma once

#include "models/viewmodels/TextTable.h"
#include "ui/pages/clusters/ShownCluster.h"
#include "ui/pages/common/LivePage.h"
#include "ui/widgets/Tile.h"

namespace ty::ui {

/// The nodes of a cluster, with what is in use of each and which trainings run there.
class ClusterNodesPage : public LivePage {
    Q_OBJECT

public:
    ClusterNodesPage(ServerSession& server, ShownCluster& cluster);

protected:
    void fetch(QObject* owner) override;
    void forget() override { showNodes({}); }
    void resizeEvent(QResizeEvent* event) override;

private:
    enum Column { Name, State, Gpus, Cpus, Memory, Partitions, Features, Users };

    void showNodes(const QList<NodeReport>& nodes);
    CellLook nodeLook(const QModelIndex& index) const;
    QString jobOn(int row) const;

    const ShownCluster& m_cluster;
    QList<NodeReport> m_shown;
    TextTable* m_rows;
    RowTable* m_table;
    Tile* m_nodes = new Tile(tr("Nodes in service"));
    Tile* m_gpus = new Tile(tr("GPUs in use"));
    Tile* m_cpus = new Tile(tr("CPUs in use"));
    Tile* m_memory = new Tile(tr("Memory in use"));
};

} // namespace ty::ui
