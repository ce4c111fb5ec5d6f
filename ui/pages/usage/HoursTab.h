#pragma once

#include "models/viewmodels/TextTable.h"
#include "ui/pages/clusters/ShownCluster.h"
#include "ui/pages/common/LivePage.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Tile.h"

namespace ty::ui {

/// GPU hours and cost, by project and member.
class HoursTab : public LivePage {
    Q_OBJECT

public:
    explicit HoursTab(ServerSession& server);
    void setProject(const QString& project);

protected:
    void fetch(QObject* owner) override;
    void offerActions() override;

private:
    enum Column { Project, Member, Jobs, GpuHours, CpuHours, Cost };

    UsageQuery query() const;
    void showUsage(const Usage& usage, UsageGrouping by);
    CellLook hoursLook(const QModelIndex& index) const;
    void exportCsv(const QString& path);

    QString m_project;
    Usage m_usage;
    TextTable* m_rows;
    RowTable* m_table;
    QComboBox* m_period = makeComboBox(tr("Period"));
    QComboBox* m_grouping = makeComboBox(tr("Group by"));
    Tile* m_gpuHours = new Tile(tr("GPU hours"));
    Tile* m_cpuHours = new Tile(tr("CPU hours"));
    Tile* m_cost = new Tile(tr("Cost"));
    Tile* m_jobs = new Tile(tr("Jobs"));
    QAction* m_export;
    ItemPicker* m_cluster;
};

} // namespace ty::ui
