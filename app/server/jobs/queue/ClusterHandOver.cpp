#include "app/server/host/Log.h"
#include "app/server/jobs/queue/Dispatcher.h"
#include "app/server/scheduler/QueueAdmission.h"

namespace ty::server {

// The part of Dispatcher for clusters.

SchedulerState Dispatcher::stateOn(const QString& cluster) const
{
    SchedulerState state{.rules = m_rules.rules(cluster), .at = now()};
    for (const Job& job : m_repository.started()) {
        if (job.spec.runsOn(cluster))
            state.allocations << Allocation::of(job);
    }
    return state;
}

Async<> Dispatcher::serveClusters()
{
    for (;;) {
        co_await m_clustersDue.next().on(this);
        if (isHeld())
            continue;
        for (const QString& cluster : m_engines.clusters())
            handOverOn(cluster);
        co_await delay(std::chrono::milliseconds(20)).on(this); // Changes come in bursts.
    }
}

/// A cluster without a queue of its own gets only the jobs that Trainyard's order and quotas let through.
void Dispatcher::handOverOn(const QString& cluster)
{
    const QList<Job> queue = m_repository.waiting(cluster);
    if (queue.isEmpty())
        return;
    QList<std::optional<Reason>> reasons(queue.size());
    if (!queue.first().capabilities().ownsQueue)
        reasons = holdBack(stateOn(cluster), queue);

    QHash<QString, qsizetype> openSlots; // By account.
    for (qsizetype i = 0; i < queue.size(); ++i) {
        Job job = queue[i];
        const bool isHanded = job.current().handedAt || !job.current().schedulerId.isEmpty();
        if ((isHanded && !reasons[i]) || openSlots.value(job.account, 1) == 0)
            continue;
        const Engine* engine = m_engines.of(job);
        if (!openSlots.contains(job.account))
            openSlots[job.account] = engine ? engine->openSlots() : 0;
        if (openSlots[job.account] == 0)
            continue;

        if (reasons[i]) {
            seen::Waiting wait{*reasons[i]};
            if (wait.reason.code != job.current().reason.code)
                wait.event = EventLevel::Info;
            job = m_controller.apply(job, command::TakeBack{});
            m_controller.apply(job, wait);
        } else if (!prepareOrDrop(job)) {
            qCInfo(logScheduler, "%s is handed to %s, at place %lld of its queue", forLog(job.id).data(),
                   forLog(cluster).data(), i + 1);
            m_controller.apply(job, command::HandOver{engine->assign(job)});
            --openSlots[job.account];
        }
    }
}

} // namespace ty::server
