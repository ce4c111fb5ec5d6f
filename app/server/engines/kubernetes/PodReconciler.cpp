#include "app/server/engines/kubernetes/PodReconciler.h"

#include "app/server/jobs/lifecycle/ClusterJobs.h"
#include "app/server/scheduler/QueueAdmission.h"
#include "models/core/Background.h"
#include "models/core/Text.h"

namespace ty::server {

using namespace std::chrono_literals;

PodReconciler::PodReconciler(const ClusterParts& parts, KubeConnection& connection, QObject* parent)
    : QObject(parent), m_parts(parts), m_connection(connection)
{
    m_timer.setSingleShot(true);
    connect(&m_timer, &QTimer::timeout, this, &PodReconciler::pass);
    connect(&connection, &ClusterConnection::changed, this, &PodReconciler::passSoon);
    connect(&connection, &KubeConnection::objectsChanged, this, &PodReconciler::passSoon);
    connect(&parts.rules, &QueuePolicyStore::changed, this, &PodReconciler::passSoon);
    connect(&parts.repository, &JobRepository::removed, this, &PodReconciler::passSoon);
    // Also of other members, since all share one line.
    connect(&parts.repository, &JobRepository::changed, this, [this](const Job& job) {
        if (job.spec.cluster == m_connection.status().cluster)
            passSoon();
    });
}

void PodReconciler::passSoon()
{
    if (!m_timer.isActive() || m_timer.remainingTimeAsDuration() > 20ms)
        m_timer.start(20ms);
}

void PodReconciler::pass()
{
    const QList<Job> jobs = m_parts.jobsAt(m_connection);
    if (!jobs.isEmpty())
        m_keepsWatching.setRemainingTime(1min);
    m_connection.setWatching(!m_keepsWatching.hasExpired());
    const bool isAway =
        m_connection.status().state != ClusterState::Ready && m_connection.status().state != ClusterState::Connecting;
    for (Job job : jobs) {
        // A started job is up to date only after a round.
        const bool isStale = isAway || (job.stale && (!m_connection.isCurrent() || job.status() != JobStatus::Queued));
        if (std::exchange(job.stale, isStale) != isStale)
            m_parts.repository.save(job);
    }
    if (m_connection.status().state != ClusterState::Ready)
        return;
    if (m_connection.isCurrent())
        letThrough();

    for (const Job& job : m_parts.jobsAt(m_connection)) {
        if (m_connection.isCurrent() && !job.current().schedulerId.isEmpty())
            attend(job);
    }

    // Only now, since a job may just have ended or given its pods back.
    QSet<QString> present;
    bool isStarting = false;
    for (const Job& job : m_parts.jobsAt(m_connection)) {
        present << job.current().schedulerId;
        isStarting |= job.status() == JobStatus::Preparing;
    }
    std::erase_if(m_launches, [&present](const auto& entry) {
        return !present.contains(entry.first) && !(entry.second.placing && entry.second.placing->isCreating());
    });

    bool hasRemovals = false;
    for (const ClusterRemoval& removal : m_parts.clusterStore().removals()) {
        if (!m_parts.belongsTo(m_connection, removal.cluster, removal.account))
            continue;
        hasRemovals = true;
        if (present.contains(removal.job)) // Its attempt has ended, but a restart goes on in the same pods.
            m_parts.clusterStore().markRemoved(removal.job);
        else if (!m_launches.contains(removal.job) && !m_removing.contains(removal.job))
            remove(removal);
    }
    if (!m_timer.isActive() && (hasRemovals || !m_keepsWatching.hasExpired()))
        m_timer.start(isStarting ? 250ms : 1s);
    else if (!m_timer.isActive())
        m_connection.setWatching(false);
}

void PodReconciler::letThrough()
{
    if (m_parts.dispatcher.isHeld())
        return;
    const QString cluster = m_connection.status().cluster;
    const QList<Job> line = m_parts.repository.waiting(cluster);
    const QList<std::optional<Reason>> reasons =
        holdBack(schedulerStateOn(cluster, m_parts.rules, m_parts.repository), line);
    for (qsizetype i = 0; i < line.size(); ++i) {
        Job job = line[i];
        const bool isHanded = !job.current().schedulerId.isEmpty();
        if (!m_parts.belongsTo(m_connection, cluster, job.account))
            continue;
        if (reasons[i] && isHanded)
            withdraw(m_parts, job);
        if (reasons[i])
            explainWait(m_parts, job, *reasons[i]);
        else if (!isHanded)
            handOver(job);
    }
}

void PodReconciler::handOver(Job job)
{
    if (const std::optional<QString> why = m_parts.members.whyNotStart(job)) {
        m_parts.repository.move(job, JobStatus::Stopped, {ReasonCode::Stopped, *why});
        return;
    }
    if (job.current().tasks.isEmpty())
        layOutTasks(job);
    for (qsizetype i = 0; const PlannedTask& planned : job.spec.tasks()) {
        QList<int>& gpus = job.current().tasks[i++].gpus; // A pod numbers its own from 0.
        gpus.resize(planned.resources().gpus);
        std::iota(gpus.begin(), gpus.end(), 0);
    }
    job.current().schedulerId = kube::newLaunchName(job.spec.name);
    m_parts.repository.save(job);
}

void PodReconciler::attend(const Job& job)
{
    PodLaunch& launch = m_launches[job.current().schedulerId];
    tellEvents(job, launch);
    if (job.status() == JobStatus::Queued) {
        if (!launch.placing) {
            launch.placing = std::make_unique<PodLauncher>(m_parts, m_connection);
            connect(launch.placing.get(), &PodLauncher::progressed, this, &PodReconciler::passSoon);
        }
        launch.placing->proceed(job);
        return;
    }
    if (!launch.following) {
        launch.following = std::make_unique<PodMonitor>(m_parts, m_connection);
        connect(launch.following.get(), &PodMonitor::progressed, this, &PodReconciler::passSoon);
    }
    launch.following->proceed(job);
}

void PodReconciler::tellEvents(const Job& job, PodLaunch& launch)
{
    const QList<Task>& tasks = job.current().tasks;
    for (const Task& task : tasks) {
        for (const QJsonObject& json : m_connection.eventsOf(job.current().schedulerId, task.name)) {
            if (launch.toldEvents.contains(kube::nameOf(json)))
                continue;
            launch.toldEvents << kube::nameOf(json);
            const kube::PodEvent event = kube::eventFrom(json);
            // Kubernetes' times are whole seconds, which would put a new event before older ones of ours.
            if (const QString line = kube::historyLineOf(json); !line.isEmpty())
                tellOnce(m_parts, job, tasks.size() > 1 ? task.name + ": " + line : line,
                         event.isWarning ? EventLevel::Warning : EventLevel::Info,
                         now() - event.time < 10s ? now() : event.time);
        }
    }
}

/// Either a launch's objects, or a deleted job's folder on the volume.
void PodReconciler::remove(const ClusterRemoval& removal)
{
    m_removing << removal.job;
    const auto work = [removal, kubectl = m_connection.kubectl(), volume = m_connection.account()] {
        if (removal.folder.isEmpty())
            return kubectl.run({"delete", "service", removal.job, "--ignore-not-found", "--wait=false"}).isSuccess();
        return !volume || volume->remove(removal.folder);
    };
    m_parts.database.committed().then(this, [this, work, name = removal.job](const Result<>& saved) {
        if (!saved) {
            m_removing.remove(name);
            return;
        }
        inBackground(work).then(this, [this, name](bool isRemoved) {
            if (isRemoved) {
                m_parts.clusterStore().markRemoved(name);
                m_connection.forget(name);
            }
            QTimer::singleShot(isRemoved ? 0s : 30s, this, [this, name] { m_removing.remove(name); });
        });
    });
}

} // namespace ty::server
