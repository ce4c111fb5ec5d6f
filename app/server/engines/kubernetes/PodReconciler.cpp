#include "app/server/engines/kubernetes/PodReconciler.h"

#include "app/server/jobs/lifecycle/ClusterJobs.h"
#include "app/server/scheduler/QueueAdmission.h"
#include "models/core/Background.h"
#include "models/core/Text.h"

namespace ty::server {

using namespace std::chrono_literals;

PodWatch::PodWatch(const ClusterParts& parts, KubeSite& site, QObject* parent)
    : QObject(parent), m_parts(parts), m_site(site)
{
    m_timer.setSingleShot(true);
    connect(&m_timer, &QTimer::timeout, this, &PodWatch::pass);
    connect(&site, &Site::changed, this, &PodWatch::passSoon);
    connect(&site, &KubeSite::objectsChanged, this, &PodWatch::passSoon);
    connect(&parts.rules, &RuleBook::changed, this, &PodWatch::passSoon);
    connect(&parts.ledger, &JobLedger::removed, this, &PodWatch::passSoon);
    // Also of other members, since all share one line.
    connect(&parts.ledger, &JobLedger::changed, this, [this](const Job& job) {
        if (job.spec.cluster == m_site.status().cluster)
            passSoon();
    });
}

void PodWatch::passSoon()
{
    if (!m_timer.isActive() || m_timer.remainingTimeAsDuration() > 20ms)
        m_timer.start(20ms);
}

void PodWatch::pass()
{
    const QList<Job> jobs = m_parts.jobsAt(m_site);
    if (!jobs.isEmpty())
        m_keepsWatching.setRemainingTime(1min);
    m_site.setWatching(!m_keepsWatching.hasExpired());
    const bool isAway =
        m_site.status().state != ClusterState::Ready && m_site.status().state != ClusterState::Connecting;
    for (Job job : jobs) {
        // A started job is up to date only after a round.
        const bool isStale = isAway || (job.stale && (!m_site.isCurrent() || job.status() != JobStatus::Queued));
        if (std::exchange(job.stale, isStale) != isStale)
            m_parts.ledger.save(job);
    }
    if (m_site.status().state != ClusterState::Ready)
        return;
    if (m_site.isCurrent())
        letThrough();

    for (const Job& job : m_parts.jobsAt(m_site)) {
        if (m_site.isCurrent() && !job.current().schedulerId.isEmpty())
            attend(job);
    }

    // Only now, since a job may just have ended or given its pods back.
    QSet<QString> present;
    bool isStarting = false;
    for (const Job& job : m_parts.jobsAt(m_site)) {
        present << job.current().schedulerId;
        isStarting |= job.status() == JobStatus::Preparing;
    }
    std::erase_if(m_launches, [&present](const auto& entry) {
        return !present.contains(entry.first) && !(entry.second.placing && entry.second.placing->isCreating());
    });

    bool hasRemovals = false;
    for (const ClusterRemoval& removal : m_parts.clusterStore().removals()) {
        if (!m_parts.belongsTo(m_site, removal.cluster, removal.account))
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
        m_site.setWatching(false);
}

void PodWatch::letThrough()
{
    if (m_parts.dispatcher.isHeld())
        return;
    const QString cluster = m_site.status().cluster;
    const QList<Job> line = m_parts.ledger.waiting(cluster);
    const QList<std::optional<Reason>> reasons = holdBack(sceneOn(cluster, m_parts.rules, m_parts.ledger), line);
    for (qsizetype i = 0; i < line.size(); ++i) {
        Job job = line[i];
        const bool isHanded = !job.current().schedulerId.isEmpty();
        if (!m_parts.belongsTo(m_site, cluster, job.account))
            continue;
        if (reasons[i] && isHanded)
            withdraw(m_parts, job);
        if (reasons[i])
            explainWait(m_parts, job, *reasons[i]);
        else if (!isHanded)
            handOver(job);
    }
}

void PodWatch::handOver(Job job)
{
    if (const std::optional<QString> why = m_parts.members.whyNotStart(job)) {
        m_parts.ledger.move(job, JobStatus::Stopped, {ReasonCode::Stopped, *why});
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
    m_parts.ledger.save(job);
}

void PodWatch::attend(const Job& job)
{
    Launch& launch = m_launches[job.current().schedulerId];
    tellEvents(job, launch);
    if (job.status() == JobStatus::Queued) {
        if (!launch.placing) {
            launch.placing = std::make_unique<Placing>(m_parts, m_site);
            connect(launch.placing.get(), &Placing::progressed, this, &PodWatch::passSoon);
        }
        launch.placing->proceed(job);
        return;
    }
    if (!launch.following) {
        launch.following = std::make_unique<Following>(m_parts, m_site);
        connect(launch.following.get(), &Following::progressed, this, &PodWatch::passSoon);
    }
    launch.following->proceed(job);
}

void PodWatch::tellEvents(const Job& job, Launch& launch)
{
    const QList<Task>& tasks = job.current().tasks;
    for (const Task& task : tasks) {
        for (const QJsonObject& json : m_site.eventsOf(job.current().schedulerId, task.name)) {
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
void PodWatch::remove(const ClusterRemoval& removal)
{
    m_removing << removal.job;
    const auto work = [removal, kubectl = m_site.kubectl(), volume = m_site.account()](const Cancelled&) {
        if (removal.folder.isEmpty())
            return kubectl.run({"delete", "service", removal.job, "--ignore-not-found", "--wait=false"}).isSuccess();
        return !volume || volume->remove(removal.folder);
    };
    m_parts.database.afterCommit(this, [this, work, name = removal.job](const Result<>& saved) {
        if (!saved) {
            m_removing.remove(name);
            return;
        }
        inBackground(this, work, [this, name](bool isRemoved) {
            if (isRemoved) {
                m_parts.clusterStore().markRemoved(name);
                m_site.forget(name);
            }
            QTimer::singleShot(isRemoved ? 0s : 30s, this, [this, name] { m_removing.remove(name); });
        });
    });
}

} // namespace ty::server
