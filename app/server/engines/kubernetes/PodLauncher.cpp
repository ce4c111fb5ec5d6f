#include "app/server/engines/kubernetes/PodLauncher.h"

#include "app/server/host/Secret.h"
#include "models/core/Background.h"

namespace ty::server {
namespace {

/// Idempotent: the objects' names are stored beforehand, and Kubernetes takes each name only once.
Result<> createObjects(const kube::Kubectl& kubectl, const kube::PodLaunch& launch)
{
    TRY(kubectl.create({kube::serviceOf(launch)}));
    const QJsonObject service = TRY(kubectl.get(kubectl.pathOf("services") + '/' + launch.job.current().schedulerId));
    return kubectl.create(kube::ownedObjectsOf(launch, service["metadata"]["uid"].toString()));
}

bool isWait(ReasonCode code)
{
    return code == ReasonCode::Submitted || code == ReasonCode::WaitingForResources || code == ReasonCode::Held
           || code == ReasonCode::Quota;
}

} // namespace

void PodLauncher::proceed(const AttemptOrder& order)
{
    if (m_isCreated)
        followPlacement(order.job);
    else if (!isCreating() && m_rest.hasExpired())
        m_creation = spawn(create(order));
}

Async<> PodLauncher::create(AttemptOrder order)
{
    const Job& job = order.job;
    const Result<AttemptInputs> inputs = order.inputs();
    const QList<FieldError> losses = m_connection.whyResultsWouldBeLost(job.spec);
    if (!inputs || !losses.isEmpty()) {
        noteRefusal(job, {ReasonCode::StartFailed, inputs ? losses.first().message : inputs.error().firstMessage()});
        co_return;
    }
    if (job.volume != m_connection.access().volume) { // The job must name the claim that has its folder.
        m_engine.report(job, seen::Returned{{ReasonCode::Submitted, tr("The cluster has another volume now.")}});
        co_return;
    }

    kube::PodLaunch launch = m_connection.launchOf(job);
    launch.readJobs = inputs->readableJobs;
    launch.secrets = inputs->secrets;
    launch.teamKey = QString::fromLatin1(newSecret());
    const auto work = [launch, kubectl = m_connection.kubectl()] { return createObjects(kubectl, launch); };
    const Result<> created = co_await inBackground(work).on(this);
    m_isCreated = bool(created);
    m_rest.setRemainingTime(2s);
    if (!created && created.error().code == ErrorCode::Unreachable)
        explainWait(job, {ReasonCode::WaitingForResources,
                          tr("Kubernetes has not taken it yet: %1").arg(created.error().message)});
    else if (!created)
        noteRefusal(job, kube::whyRefused(created.error().message));
    emit progressed();
}

void PodLauncher::followPlacement(const Job& job)
{
    std::optional<Reason> lack;
    QStringList nodes;
    for (const Task& task : job.current().tasks) {
        const std::optional<Reason> reason = whyUnplaced(job.current().schedulerId, task.name);
        if (!reason)
            nodes << m_connection.podOf(job.current().schedulerId, task.name).node();
        else if (!lack || lack->code == ReasonCode::Submitted || !isWait(reason->code))
            lack = reason;
    }
    if (!lack) {
        m_engine.report(job, seen::Placed{now(), nodes});
        return;
    }
    if (!isWait(lack->code)) {
        noteRefusal(job, *lack);
        return;
    }
    if (!nodes.isEmpty() && !m_partlyPlaced.isValid())
        m_partlyPlaced.start();
    if (lack->code == ReasonCode::Submitted)
        return;

    const auto withCounts = [&](const QString& text) {
        return Reason{lack->code, text.arg(nodes.size()).arg(job.current().tasks.size()).arg(lack->text)};
    };
    if (nodes.isEmpty())
        explainWait(job, *lack);
    else if (Duration(m_partlyPlaced.elapsed()) > timeoutFor(job))
        noteRefusal(job, withCounts(tr("Only %1 of its %2 pods could be placed, so it gave them back. %3")));
    else
        explainWait(job, withCounts(tr("%1 of its %2 pods are placed. %3")));
}

std::optional<Reason> PodLauncher::whyUnplaced(const QString& launch, const QString& task)
{
    const kube::Pod pod = m_connection.podOf(launch, task);
    const QJsonObject job = m_connection.jobOf(launch, task);
    QList<kube::PodEvent> events = m_connection.eventsOf(launch, task);
    if (pod.hasGivenUp())
        return Reason{ReasonCode::Unknown, tr("Its pods gave their nodes back while Trainyard was away.")};
    if (pod.isOver() || pod.isLeaving())
        return pod.whyEnded(events); // Any other failure is reported once the launch is placed.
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

void PodLauncher::explainWait(const Job& job, const Reason& reason)
{
    seen::Waiting waiting{reason};
    if (reason.code != job.current().reason.code)
        waiting.event = EventLevel::Info;
    m_engine.report(job, waiting);
}

void PodLauncher::noteRefusal(const Job& job, const Reason& reason)
{
    if (reason.code == ReasonCode::Cancelled || reason.code == ReasonCode::StartFailed) {
        m_engine.report(job, seen::NeverStarted{reason});
        return;
    }
    // Nothing of the job has run, so it loses nothing by waiting again.
    const ReasonCode code = isWait(reason.code) ? reason.code : ReasonCode::WaitingForResources;
    m_engine.report(job, seen::Returned{{code, reason.text}, gangTimeout()});
}

/// A node that is being added takes minutes.
Duration PodLauncher::timeoutFor(const Job& job) const
{
    for (const Task& task : job.current().tasks) {
        for (const kube::PodEvent& event : m_connection.eventsOf(job.current().schedulerId, task.name)) {
            if (event.reason == "TriggeredScaleUp" || event.reason == "Nominated")
                return 20 * gangTimeout();
        }
    }
    return gangTimeout();
}

} // namespace ty::server
