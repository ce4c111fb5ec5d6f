#pragma once

#include "models/items/TextTable.h"
#include "ui/forms/ItemPicker.h"
#include "ui/widgets/LivePage.h"
#include "ui/widgets/Tile.h"

namespace ty::ui {

/// The nodes of a cluster, with what is in use of each and which trainings run there.
class ClusterNodesPage : public LivePage {
    Q_OBJECT

public:
    /// `cluster` goes into its heading, and says which cluster to show.
    ClusterNodesPage(LiveServer& server, ItemPicker* cluster);

    void followPicker();

protected:
    void fetch(QObject* owner) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    enum Column { Name, State, Gpus, Cpus, Memory, Partitions, Features, Users };

    void showNodes(const QList<NodeReport>& nodes);
    CellLook nodeLook(const QModelIndex& index) const;
    QString jobOn(int row) const;

    ItemPicker* m_cluster;
    QString m_shownCluster;
    QList<NodeReport> m_shown;
    TextTable* m_rows;
    RowTable* m_table;
    Tile* m_nodes = new Tile(tr("Nodes in service"));
    Tile* m_gpus = new Tile(tr("GPUs in use"));
    Tile* m_cpus = new Tile(tr("CPUs in use"));
    Tile* m_memory = new Tile(tr("Memory in use"));
};

} // namespace ty::ui
