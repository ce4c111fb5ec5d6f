#include "app/server/engines/kubernetes/PodLauncher.h"

#include "app/server/engines/kubernetes/KubernetesEngine.h"
#include "app/server/host/Secret.h"
#include "app/server/host/Settings.h"
#include "models/core/Background.h"
#include "models/core/Text.h"
#include "models/wire/Wire.h"
#include <QRegularExpression>

namespace ty::server {
namespace {

using namespace std::chrono_literals;

/// The names are stored before this, and Kubernetes takes each only once. So it may be repeated.
Result<> createObjects(const kube::Kubectl& kubectl, const kube::PodLaunch& launch)
{
    const Result<> anchored = kubectl.create({kube::serviceOf(launch)});
    const Result<QJsonObject> service =
        anchored ? kubectl.get(kubectl.pathOf("services") + '/' + launch.job.current().schedulerId) : anchored.error();
    return service ? kubectl.create(kube::ownedObjectsOf(launch, (*service)["metadata"]["uid"].toString()))
                   : service.error();
}

/// As in `checkpoints.from`, or a path in a parameter.
QStringList ownJobsNamedBy(const Job& job, const JobRepository& repository)
{
    static const QRegularExpression folder(R"(/jobs/(j-[0-9a-f]+))");
    QStringList ids;
    for (const QRegularExpressionMatch& match : folder.globalMatch(QString::fromUtf8(toJson(job.spec)))) {
        const std::optional<Job> other = repository.find(match.captured(1));
        if (other && other->owner == job.owner && other->id != job.id)
            ids << other->id;
    }
    ids.removeDuplicates();
    return ids;
}

bool isWait(ReasonCode code)
{
    return code == ReasonCode::Submitted || code == ReasonCode::WaitingForResources || code == ReasonCode::Held
           || code == ReasonCode::Quota;
}

/// For how long some pods may hold their nodes while the others have none.
Duration gangPatience()
{
    return durationSetting("TRAINYARD_GANG_PATIENCE", 30s);
}

} // namespace

void withdraw(const ClusterParts& parts, Job& job)
{
    parts.clusterStore().addRemoval({std::exchange(job.current().schedulerId, {}), job.spec.cluster, job.account, ""});
    parts.repository.save(job);
}

void explainWait(const ClusterParts& parts, Job& job, const Reason& reason)
{
    const Reason before = std::exchange(job.current().reason, reason);
    if (before == reason)
        return;
    parts.repository.save(job);
    if (before.code != reason.code)
        parts.repository.addEvent(
            job.id,
            {.time = now(), .attempt = job.current().number, .status = JobStatus::Queued, .message = reason.text});
}

void tellOnce(const ClusterParts& parts, const Job& job, const QString& message, EventLevel level, Time time)
{
    const int attempt = job.current().number;
    const auto isSame = [&](const JobEvent& event) {
        return event.attempt >= job.firstOfRestarts() && event.message == message;
    };
    if (std::ranges::none_of(parts.store.events(job.id), isSame))
        parts.repository.addEvent(
            job.id, {.time = time, .attempt = attempt, .kind = EventKind::Notice, .level = level, .message = message});
}

void PodLauncher::proceed(Job job)
{
    if (!m_isCreated) {
        if (!m_isCreating && m_rest.hasExpired())
            create(job);
        return;
    }
    std::optional<Reason> lack;
    qsizetype placed = 0;
    for (Task& task : job.current().tasks) {
        const std::optional<Reason> reason = whyUnplaced(job.current().schedulerId, task.name);
        placed += reason ? 0 : 1;
        if (reason && (!lack || lack->code == ReasonCode::Submitted || !isWait(reason->code)))
            lack = reason;
    }
    const qsizetype all = job.current().tasks.size();
    if (!lack) {
        for (Task& task : job.current().tasks)
            task.node = m_connection.podOf(job.current().schedulerId, task.name).node();
        m_parts.repository.move(job, JobStatus::Preparing, Tracker::preparingReason());
        return;
    }
    if (!isWait(lack->code)) {
        noteRefusal(job, *lack);
        return;
    }
    if (placed > 0 && !m_partlyPlaced.isValid())
        m_partlyPlaced.start();
    if (lack->code == ReasonCode::Submitted)
        return;
    if (placed > 0 && Duration(m_partlyPlaced.elapsed()) > patienceFor(job))
        giveBack(job, {lack->code, tr("Only %1 of its %2 pods could be placed, so it gave them back. %3")
                                       .arg(placed)
                                       .arg(all)
                                       .arg(lack->text)});
    else
        explainWait(m_parts, job,
                    {lack->code, placed > 0
                                     ? tr("%1 of its %2 pods are placed. %3").arg(placed).arg(all).arg(lack->text)
                                     : lack->text});
}

void PodLauncher::create(Job job)
{
    const Result<> folder = m_parts.files.prepare(job);
    const Result<run::Secrets> secrets = folder ? m_parts.dispatcher.secretsOf(job) : folder.error();
    if (!secrets) {
        noteRefusal(job, {ReasonCode::StartFailed, secrets.error().firstMessage()});
        return;
    }
    if (const QList<FieldError> faults = KubernetesEngine(m_connection).whyResultsWouldBeLost(job.spec);
        !faults.isEmpty()) {
        noteRefusal(job, {ReasonCode::StartFailed, faults.first().message});
        return;
    }
    if (const QString claim = m_connection.access().volume; std::exchange(job.volume, claim) != claim)
        m_parts.repository.save(job);
    kube::PodLaunch launch = m_connection.launchOf(job);
    launch.readJobs = ownJobsNamedBy(job, m_parts.repository);
    launch.secrets = *secrets;
    launch.teamKey = QString::fromLatin1(newSecret());
    m_isCreating = true;
    const auto take = [this, job](const Result<>& created) {
        m_isCreating = false;
        m_isCreated = bool(created);
        m_rest.setRemainingTime(2s);
        const std::optional<Job> latest = m_parts.repository.find(job.id);
        if (!created && latest && latest->status() == JobStatus::Queued
            && latest->current().schedulerId == job.current().schedulerId) {
            const QString message = created.error().message;
            Job waiting = *latest;
            if (created.error().code == ErrorCode::Unreachable)
                explainWait(m_parts, waiting,
                            {ReasonCode::WaitingForResources, tr("Kubernetes has not taken it yet: %1").arg(message)});
            else
                noteRefusal(waiting, kube::whyRefused(message));
        }
        emit progressed();
    };
    m_parts.database.committed().then(this, [this, launch, take](const Result<>& saved) {
        if (saved)
            inBackground([launch, kubectl = m_connection.kubectl()] { return createObjects(kubectl, launch); }).then(this, take);
        else
            m_isCreating = false;
    });
}

void PodLauncher::noteRefusal(Job job, const Reason& reason)
{
    if (reason.code == ReasonCode::Cancelled || reason.code == ReasonCode::StartFailed)
        m_parts.repository.move(job, reason.code == ReasonCode::Cancelled ? JobStatus::Stopped : JobStatus::Failed,
                                reason);
    else // Nothing of it has run, so it loses nothing by waiting again.
        giveBack(job, {isWait(reason.code) ? reason.code : ReasonCode::WaitingForResources, reason.text});
}

std::optional<Reason> PodLauncher::whyUnplaced(const QString& launch, const QString& task)
{
    const kube::Pod pod = m_connection.podOf(launch, task);
    const QJsonObject job = m_connection.jobOf(launch, task);
    QList<kube::PodEvent> events = m_connection.podEventsOf(launch, task);
    if (pod.hasGivenUp())
        return Reason{ReasonCode::Unknown, tr("Its pods gave their nodes back while Trainyard was away.")};
    if (pod.isOver() || pod.isLeaving())
        return pod.whyEnded(events); // The start tells of any other failure.
    if (!pod.node().isEmpty())
        return std::nullopt;
    if (pod.wasSeen())
        return pod.whyUnplaced().value_or(Reason{ReasonCode::Submitted});

    if (!job.isEmpty())
        m_seenJobs << task;
    if (job.isEmpty() ? m_seenJobs.contains(task) : job["status"]["failed"].toInt() > 0)
        return kube::Pod{.isGone = true}.whyEnded(events);
    if (job["spec"]["suspend"].toBool())
        return Reason{ReasonCode::WaitingForResources, tr("Waits for Kueue to admit it.")};
    events.removeIf([](const kube::PodEvent& event) { return event.reason != "FailedCreate"; });
    return events.isEmpty() ? Reason{ReasonCode::Submitted} : kube::whyRefused(events.last().message);
}

void PodLauncher::giveBack(Job& job, const Reason& reason)
{
    job.current().reason = reason;
    job.current().notBefore = now() + gangPatience();
    withdraw(m_parts, job);
    tellOnce(m_parts, job, reason.text, EventLevel::Warning);
}

/// A node that is being added takes minutes.
Duration PodLauncher::patienceFor(const Job& job) const
{
    const auto addsNode = [&](const Task& task) {
        return std::ranges::any_of(m_connection.eventsOf(job.current().schedulerId, task.name),
                                   [](const QJsonObject& event) {
                                       return event["reason"] == "TriggeredScaleUp" || event["reason"] == "Nominated";
                                   });
    };
    return gangPatience() * (std::ranges::any_of(job.current().tasks, addsNode) ? 20 : 1);
}

} // namespace ty::server
