#pragma once

#include "models/viewmodels/jobs/JobSet.h"
#include "ui/pages/clusters/ShownCluster.h"
#include "ui/pages/common/LivePage.h"
#include "ui/pages/queue/GpuTimeline.h"
#include "ui/pages/queue/QueueTable.h"
#include "ui/widgets/Tile.h"

namespace ty::ui {

/// One cluster's waiting jobs in their order, with why they wait, above the timeline of its GPUs.
class QueuePage : public LivePage {
    Q_OBJECT

public:
    QueuePage(ServerSession& server, const JobSet& jobs, ShownCluster& cluster);
    void setProject(const QString& project) { m_table->setProject(project); }

protected:
    void fetch(QObject* owner) override;
    void offerActions() override;
    void forget() override;

private:
    QLayout* makeTools();
    QWidget* makeTimelineCard();
    void showQueue(const Queue& queue);
    void drop(const QString& id, int gap);
    void editPolicy();
    bool isClustersOwn() const { return m_queue.capabilities().ownsQueue; }
    void offerClustersMoves();
    void move(const QString& handle, const QueueMove& where);
    void switchCluster();
    QString emptyDetail() const;

    Queue m_queue;
    QueueRows* m_rows = new QueueRows(this);
    QueueTable* m_table = new QueueTable(*m_rows);
    GpuTimeline* m_timeline = new GpuTimeline;
    QLabel* m_timelineTitle = nullptr;
    QWidget* m_timelineArea = nullptr;
    const JobSet& m_jobs;
    const ShownCluster& m_cluster;
    QAction* m_resume = new QAction(tr("Resume"), this);
    Banner* m_paused = new Banner(m_resume);
    Banner* m_away = new Banner(tr("Connect"));
    Tile* m_gpus = new Tile(tr("GPUs in use"));
    Tile* m_cpus = new Tile(tr("CPUs in use"));
    Tile* m_waiting = new Tile(tr("Waiting"));
    Tile* m_longest = new Tile(tr("Longest wait"));
    QAction* m_pause;
    QAction* m_policy;
    QAction* m_urgency;
    QLabel* m_hint = nullptr;
    QMap<QueueStep, QAction*> m_moves;
    QList<QWidget*> m_ownControls; ///< For what only Trainyard's own queue has.
};

} // namespace ty::ui
