#include "app/server/engines/kubernetes/PodMonitor.h"

#include "app/server/engines/kubernetes/PodAccounts.h"
#include "app/server/engines/kubernetes/PodDelivery.h"
#include "app/server/engines/kubernetes/PodLauncher.h"
#include "app/server/host/Settings.h"
#include "app/server/jobs/lifecycle/Outcome.h"
#include "models/core/Text.h"

namespace ty::server {
namespace {

using namespace std::chrono_literals;

/// Gives whether a trouble has lasted for `patience` by now.
bool lasts(QElapsedTimer& since, bool isThere, Duration patience)
{
    if (!isThere)
        since.invalidate();
    else if (!since.isValid())
        since.start();
    return isThere && Duration(since.elapsed()) >= patience;
}

Reason ofTask(const Job& job, qsizetype task, const Reason& reason)
{
    return job.current().tasks.size() > 1 ? failureOf(job.current().tasks[task].name, reason) : reason;
}

} // namespace

PodMonitor::PodMonitor(const ClusterParts& parts, KubeConnection& connection) : m_parts(parts), m_connection(connection)
{
    parts.dispatcher.tracker().listenTo(*this);
}

void PodMonitor::proceed(const Job& job)
{
    openDoors(job);
    if (m_isLooking)
        return;
    QList<QVariant> cues{job.current().number, job.status() == JobStatus::Stopping, job.current().pauseRequested,
                         job.current().skipsGrace};
    for (const Task& task : job.current().tasks) {
        const kube::Pod pod = m_connection.podOf(job.current().schedulerId, task.name);
        cues << pod.json["metadata"]["resourceVersion"].toVariant() << pod.isGone;
    }
    if (std::exchange(m_lastCues, cues) != cues || m_nextPoll.hasExpired())
        startPoll(job);
}

void PodMonitor::openDoors(const Job& job)
{
    for (const Task& task : job.current().tasks) {
        const kube::Pod pod = m_connection.podOf(job.current().schedulerId, task.name);
        if (pod.phaseOf(kube::initContainer) != kube::ContainerPhase::Running || m_openedDoors.contains(task.name))
            continue;
        m_openedDoors << task.name;
        inBackground([kubectl = m_connection.kubectl(), name = pod.name(), runner = m_connection.runnerProgram()] { return kube::placeRunner(kubectl, name, kube::initContainer, runner); }).then(this, [this, name = task.name](const CommandResult& placed) {
                // The container ends as soon as the runner is there, and may cut the reply off.
                m_doorTrouble =
                    placed.output.startsWith("trainyard-runner") ? QString() : kube::errorOf(placed).message;
                QTimer::singleShot(2s, this, [this, name] { m_openedDoors.remove(name); });
            });
    }
}

void PodMonitor::startPoll(const Job& job)
{
    const QList<Task>& tasks = job.current().tasks;
    const bool isSameAttempt = std::exchange(m_attempt, job.current().number) == job.current().number;
    PodPoll poll{job, m_connection.kubectl(), m_connection.volumeOf(job)};
    for (qsizetype i = 0; i < tasks.size(); ++i) {
        const PodObservation last = m_observations.value(i);
        PodObservation& next = poll.observations.emplace_back(
            PodObservation{m_connection.podOf(job.current().schedulerId, tasks[i].name)});
        next.pod.isGone |= !next.pod.wasSeen();
        next.sidecar = m_connection.accountIn(next.pod);
        std::tie(next.finalDump, next.fetched) = std::tie(last.finalDump, last.fetched);
        if (isSameAttempt)
            std::tie(next.report, next.hasRunner, next.isFinal) = std::tie(last.report, last.hasRunner, last.isFinal);
    }
    m_isLooking = true;
    inBackground([poll, files = m_parts.files] { return makePodPoll(poll, files); }).then(this, [this](const PodPoll& made) {
            m_isLooking = false;
            m_observations = made.observations;
            const bool hasMore =
                std::ranges::any_of(m_observations, [](const PodObservation& one) { return one.grew && one.hasMore; });
            m_nextPoll.setRemainingTime(hasMore ? 0ms : made.job.current().runningAt ? 900ms : 200ms);
            take(made);
            emit progressed();
        });
}

void PodMonitor::take(const PodPoll& poll)
{
    Job job = m_parts.repository.started().value(poll.job.id);
    if (job.id.isEmpty() || job.current().number != poll.job.current().number)
        return;
    noteReach(job);
    m_parts.dispatcher.tracker().follow(job);
    for (qsizetype i = 0; i < m_observations.size(); ++i) {
        if (!m_observations[i].notice.isEmpty())
            tellOnce(m_parts, job, ofTask(job, i, {.text = m_observations[i].notice}).text, EventLevel::Warning);
    }
    if (std::ranges::any_of(m_observations, &PodObservation::grew)) {
        emit logGrew(job.id);
        emit samplesGrew(job.id);
    }
    if (job.current().runningAt || job.current().origin == AttemptOrigin::Restart
        || std::ranges::all_of(m_observations, &PodObservation::hasRunner))
        reportRun(job);
    else if (poll.job.status() == job.status()) // Or a Stop is not in the pods yet.
        prepare(job);
}

/// A node may be out of reach while the API server is not.
void PodMonitor::noteReach(Job& job)
{
    const bool isStale =
        lasts(m_cutOff, std::ranges::any_of(m_observations, &PodObservation::wasCutOff), job.stale ? 0s : 10s);
    if (m_connection.isCurrent() && std::exchange(job.stale, isStale) != isStale)
        m_parts.repository.save(job);
}

void PodMonitor::prepare(Job& job)
{
    if (job.status() == JobStatus::Stopping) {
        endAll(Reason{ReasonCode::Cancelled, stoppedBeforeStart().text});
    } else if (std::ranges::any_of(m_observations, [](const PodObservation& one) { return one.pod.hasGivenUp(); })) {
        endAll(Reason{ReasonCode::Held, tr("Its pods gave their nodes back while Trainyard was away.")});
    } else if (const std::optional<Reason> reason = whyNeverStarts(job)) {
        endAll(reason);
    } else {
        startDelivery(job);
        TaskReport report{job.id, m_observations.first().report.launchId};
        report.progress.message = activityOf(job).toStdString();
        emit reported(report);
    }
}

std::optional<Reason> PodMonitor::whyNeverStarts(const Job& job)
{
    std::optional<Reason> passing;
    for (qsizetype i = 0; i < m_observations.size(); ++i) {
        const PodObservation& observation = m_observations[i];
        const std::optional<kube::Pod::Snag> snag = observation.pod.isLeaving() ? std::nullopt : observation.pod.snag();
        const bool lacksSecret =
            snag
            && std::ranges::count(eventsOf(job, i), "FailedToRetrieveImagePullSecret", &kube::PodEvent::reason) > 0;
        if (snag && snag->isFinal)
            return Reason{snag->reason.code,
                          snag->reason.text
                              + (lacksSecret ? ' ' + tr("The namespace has no pull secret of that name.") : QString())};
        if (snag)
            passing = snag->reason;
        else if (observation.isFinal && observation.report.end != TaskReport::End::Recorded)
            return ofTask(job, i,
                          observation.pod.whyEnded(eventsOf(job, i))
                              .value_or(Reason{ReasonCode::StartFailed, tr("Its pod ended before the job started.")}));
        else if (!m_doorTrouble.isEmpty()
                 && observation.pod.phaseOf(kube::initContainer) == kube::ContainerPhase::Running)
            passing = {ReasonCode::StartFailed,
                       tr("The runner could not be copied into its pod: %1").arg(m_doorTrouble)};
    }
    return lasts(m_snagged, passing.has_value(), durationSetting("TRAINYARD_PULL_PATIENCE", 5min)) ? passing
                                                                                                   : m_deliveryFailure;
}

QString PodMonitor::activityOf(const Job& job) const
{
    for (qsizetype i = 0; i < m_observations.size(); ++i) {
        if (m_observations[i].sidecar)
            continue;
        if (const std::optional<kube::Pod::Snag> snag = m_observations[i].pod.snag())
            return snag->reason.text + ' ' + tr("Kubernetes tries again.");
        const kube::PodEvent last = eventsOf(job, i).value(eventsOf(job, i).size() - 1);
        // A try may just have come as the container ended, which is no trouble.
        if (!m_doorTrouble.isEmpty() && m_snagged.isValid() && Duration(m_snagged.elapsed()) > 15s)
            return tr("The runner could not be copied into its pod yet: %1").arg(m_doorTrouble);
        return (last.isWarning && last.reason != "FailedScheduling") || last.reason == "Pulling"
                   ? last.message
                   : tr("Its containers are starting.");
    }
    return m_isDelivering || m_observations.size() == 1
               ? tr("Copying its code and data into the cluster.")
               : tr("Its pods are finding each other, through the cluster's DNS.");
}

void PodMonitor::startDelivery(const Job& job)
{
    PodDelivery delivery{job, m_connection.kubectl(), m_parts.files, m_connection.volumeOf(job) != nullptr};
    for (qsizetype i = 0; i < m_observations.size(); ++i) {
        if (const PodObservation& one = m_observations[i]; one.lacksPlan)
            delivery.targets << PodDelivery::Target{i, one.pod.name(), one.pod.node(), one.sidecar};
    }
    if (m_isDelivering || delivery.targets.isEmpty())
        return;
    const Result<run::Secrets> secrets = m_parts.dispatcher.secretsOf(job);
    if (!secrets) {
        m_deliveryFailure = {ReasonCode::StartFailed, secrets.error().firstMessage()};
        return;
    }
    delivery.secrets = *secrets;
    m_isDelivering = true;
    inBackground([delivery](const Cancelled& cancelled) { return deliver(delivery, cancelled); }).then(this, [this](const Result<>& delivered) {
            m_isDelivering = false;
            if (!delivered && delivered.error().code != ErrorCode::Unreachable)
                m_deliveryFailure = {ReasonCode::DataFailed, delivered.error().message};
        });
}

/// The ends are held back until all are in, and Kubernetes has said why: to a runner an eviction, a preemption and a
/// deletion are all the same signal.
void PodMonitor::reportRun(const Job& job)
{
    std::optional<Reason> imposed;
    bool needsWord = false;
    for (qsizetype i = 0; i < m_observations.size() && !imposed; ++i) {
        const TaskReport& report = m_observations[i].report;
        if (report.end == TaskReport::End::Recorded && report.result.cause != run::EndCause::RunnerSignalled)
            continue;
        needsWord = true;
        if (const std::optional<Reason> reason = m_observations[i].pod.whyEnded(eventsOf(job, i)))
            imposed = ofTask(job, i, *reason);
    }
    if (std::ranges::all_of(m_observations, &PodObservation::isFinal)
        && (imposed || !needsWord || lasts(m_unexplained, true, 15s))) {
        endAll(imposed);
        return;
    }
    for (const PodObservation& observation : QList(m_observations)) {
        TaskReport report = observation.report;
        report.end.reset();
        emit reported(report);
    }
}

void PodMonitor::endAll(const std::optional<Reason>& imposed)
{
    for (const PodObservation& observation : QList(m_observations)) {
        TaskReport report = observation.report;
        if (!report.end)
            std::tie(report.end, report.result.timeMs) = std::pair(TaskReport::End::RunnerLost, toEpochMs(now()));
        report.imposed = imposed;
        emit reported(report);
    }
}

QList<kube::PodEvent> PodMonitor::eventsOf(const Job& job, qsizetype task) const
{
    return m_connection.podEventsOf(job.current().schedulerId, job.current().tasks[task].name);
}

} // namespace ty::server
