#include "app/server/clusters/NodeReports.h"

#include "app/server/engines/slurm/Replies.h"

namespace ty::server {

QList<NodeReport> nodeReportsOf(const ClusterStatus& cluster, const QList<Job>& jobs, const Member& reader)
{
    QHash<QString, QList<NodeTask>> tasks;
    for (const Job& job : jobs) {
        const QList<PlannedTask> planned = job.spec.tasks();
        for (qsizetype i = 0;
             job.spec.cluster == cluster.cluster && holdsResources(job.status()) && i < job.current().tasks.size();
             ++i) {
            const Task& task = job.current().tasks[i];
            for (const QString& node : slurm::expandHosts(task.node))
                tasks[node] << NodeTask{job.id,
                                        job.spec.name,
                                        job.spec.project,
                                        job.owner,
                                        task.name,
                                        job.status(),
                                        planned.value(i).resources(),
                                        task.gpus,
                                        job.current().startedAt.value_or(job.createdAt)};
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
