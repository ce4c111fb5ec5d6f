#include "app/server/jobs/queue/NodeReports.h"

namespace ty::server {

QList<NodeReport> nodeReportsOf(const Engine& engine, const QList<Job>& jobs, const Member& reader)
{
    const ClusterStatus& cluster = engine.status();
    QHash<QString, QList<NodeTask>> tasks;
    for (const Job& job : jobs) {
        if (job.spec.cluster != cluster.cluster || !holdsResources(job.status()))
            continue;
        for (qsizetype i = 0; const NodeTask& task : NodeTask::of(job)) {
            for (const QString& node : engine.nodesIn(job.current().tasks[i++].node))
                tasks[node] << task;
        }
    }
    QList<NodeReport> reports;
    for (const ClusterNode& node : cluster.nodes) {
        NodeReport& report =
            reports.emplace_back(NodeReport{cluster.cluster, node.machine, tasks.value(node.machine.name), node.state,
                                            node.reason, node.partitions, node.features});
        std::ranges::sort(report.tasks, {},
                          [](const NodeTask& task) { return std::tuple(task.since, task.id, task.task); });
        report.hideFrom(reader);
    }
    return reports;
}

} // namespace ty::server
