#pragma once

#include "models/viewmodels/TextTable.h"
#include "ui/pages/clusters/ShownCluster.h"
#include "ui/pages/common/LivePage.h"
#include "ui/widgets/Tile.h"

namespace ty::ui {

/// Who holds which GPU, and the tasks that hold none.
class NodesPage : public LivePage {
    Q_OBJECT

public:
    /// `cluster` goes into its heading.
    NodesPage(ServerSession& server, QWidget* cluster);

protected:
    void fetch(QObject* owner) override;
    void offerActions() override;
    void forget() override;
    void resizeEvent(QResizeEvent* event) override;

private:
    enum Column { Place, Model, State, User, Project, Member, Since };
    struct Row {
        QString cluster;
        QString node;
        std::optional<Gpu> gpu;
        std::optional<NodeTask> task;
    };

    void showNodes(const QList<NodeReport>& nodes);
    CellLook nodeLook(const QModelIndex& index) const;
    Row selected() const { return m_shown.value(m_table->selectedRow()); }
    void toggle(GpuMode mode);

    QList<Row> m_shown;
    TextTable* m_rows;
    RowTable* m_table;
    Tile* m_node = new Tile(tr("Node"));
    Tile* m_gpus = new Tile(tr("GPUs in use"));
    Tile* m_cpus = new Tile(tr("CPUs reserved"));
    Tile* m_memory = new Tile(tr("Memory reserved"));
    QAction* m_withdraw;
    QAction* m_share;
};

/// The Nodes page: this computer's GPUs or a cluster's nodes, whichever the user picks.
QWidget* makeNodesPages(ServerSession& server, ShownCluster& cluster, QObject* owner,
                        const std::function<void(const QString&)>& showJob);

} // namespace ty::ui
