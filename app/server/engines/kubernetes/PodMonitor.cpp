#include "app/server/engines/kubernetes/PodMonitor.h"

#include "app/server/engines/kubernetes/PodAccounts.h"
#include "models/core/Background.h"

namespace ty::server {
namespace {

/// Gives whether a trouble has lasted for `timeout` by now.
bool lasts(QElapsedTimer& since, bool isThere, Duration timeout)
{
    if (!isThere)
        since.invalidate();
    else if (!since.isValid())
        since.start();
    return isThere && Duration(since.elapsed()) >= timeout;
}

Reason ofTask(const Job& job, qsizetype task, const Reason& reason)
{
    return job.current().tasks.size() > 1 ? failureOf(job.current().tasks[task].name, reason) : reason;
}

} // namespace

void PodMonitor::proceed(const Job& job)
{
    QList<QVariant> cues{job.current().number, job.status() == JobStatus::Stopping, job.current().pauseRequested,
                         job.current().skipsGrace};
    for (const Task& task : job.current().tasks) {
        const kube::Pod pod = m_connection.podOf(job.current().schedulerId, task.name);
        cues << pod.json["metadata"]["resourceVersion"].toVariant() << pod.isGone;
        Async<>& copy = m_runnerCopies[task.name];
        if (pod.phaseOf(kube::initContainer) == kube::ContainerPhase::Running && copy.isReady())
            copy = spawn(placeRunner(pod.name()));
    }
    if (m_poll.isReady() && (std::exchange(m_lastCues, cues) != cues || m_nextPoll.hasExpired()))
        m_poll = spawn(poll(job));
}

Async<> PodMonitor::placeRunner(QString pod)
{
    const auto copy = [kubectl = m_connection.kubectl(), pod, runner = m_connection.runnerProgram()] {
        return kube::placeRunner(kubectl, pod, kube::initContainer, runner);
    };
    const CommandResult placed = co_await inBackground(copy).on(this);
    // The container ends as soon as the runner is there, and may cut the reply off.
    m_runnerCopyError = placed.output.startsWith("trainyard-runner") ? QString() : kube::errorOf(placed).message;
    co_await delay(2s).on(this); // Before the next try.
}

Async<> PodMonitor::poll(Job job)
{
    const bool isSameAttempt = std::exchange(m_attempt, job.current().number) == job.current().number;
    PodPoll planned{job, m_connection.kubectl(), m_connection.volumeOf(job)};
    for (const Task& task : std::as_const(job).current().tasks) {
        const PodObservation last = m_observations.value(planned.observations.size());
        PodObservation next{m_connection.podOf(job.current().schedulerId, task.name)};
        next.pod.isGone |= !next.pod.wasSeen();
        next.sidecar = m_connection.accountIn(next.pod);
        next.finalDump = last.finalDump;
        next.fetched = last.fetched;
        if (isSameAttempt) {
            next.report = last.report;
            next.hasRunner = last.hasRunner;
            next.isFinal = last.isFinal;
        }
        planned.observations << next;
    }
    const auto work = [planned, files = m_engine.jobFiles()] { return makePodPoll(planned, files).observations; };
    m_observations = co_await inBackground(work).on(this);

    if (std::ranges::any_of(m_observations, [](const PodObservation& one) { return one.grew && one.hasMore; }))
        m_nextPoll.setRemainingTime(0ms);
    else
        m_nextPoll.setRemainingTime(job.current().runningAt ? 900ms : 200ms);
    if (const Job* latest = m_engine.latest(job))
        take(*latest, job.status());
    emit progressed();
}

void PodMonitor::take(const Job& job, JobStatus polledStatus)
{
    // A node may be out of reach while the API server is not.
    const bool isCutOff = std::ranges::any_of(m_observations, &PodObservation::wasCutOff);
    const bool isStale = lasts(m_cutOff, isCutOff, job.stale ? 0s : 10s);
    if (m_connection.isCurrent())
        m_engine.reportStale(job, isStale);

    for (qsizetype i = 0; i < m_observations.size(); ++i) {
        if (const QString& notice = m_observations[i].notice; !notice.isEmpty())
            m_engine.report(job, seen::Notice{ofTask(job, i, {.text = notice}).text, EventLevel::Warning, now()});
    }
    if (std::ranges::any_of(m_observations, &PodObservation::grew))
        m_engine.reportOutput(job.id);
    if (job.current().runningAt || job.current().origin == AttemptOrigin::Restart
        || std::ranges::all_of(m_observations, &PodObservation::hasRunner))
        reportRun(job);
    else if (polledStatus == job.status()) // Otherwise a Stop is not in the pods yet.
        prepare(job);
}

void PodMonitor::prepare(const Job& job)
{
    if (job.status() == JobStatus::Stopping) {
        endAll(job, Reason{ReasonCode::Cancelled, stoppedBeforeStart().text});
    } else if (std::ranges::any_of(m_observations, [](const PodObservation& one) { return one.pod.hasGivenUp(); })) {
        endAll(job, Reason{ReasonCode::Held, tr("Its pods gave their nodes back while Trainyard was away.")});
    } else if (const std::optional<Reason> reason = whyNeverStarts(job)) {
        endAll(job, reason);
    } else {
        if (m_delivery.isReady() && std::ranges::any_of(m_observations, &PodObservation::lacksPlan))
            m_delivery = spawn(deliverJob(m_engine.orders().value(job.id)));
        seen::Tasks tasks{QList<TaskReport>(m_observations.size())};
        tasks.reports.first().progress.message = activityOf(job).toStdString();
        m_engine.report(job, tasks);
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
        else if (!m_runnerCopyError.isEmpty()
                 && observation.pod.phaseOf(kube::initContainer) == kube::ContainerPhase::Running)
            passing = {ReasonCode::StartFailed,
                       tr("The runner could not be copied into its pod: %1").arg(m_runnerCopyError)};
    }
    return lasts(m_snagged, passing.has_value(), m_connection.access().pullTimeout.value_or(defaultPullTimeout))
               ? passing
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
        if (!m_runnerCopyError.isEmpty() && m_snagged.isValid() && Duration(m_snagged.elapsed()) > 15s)
            return tr("The runner could not be copied into its pod yet: %1").arg(m_runnerCopyError);
        return (last.isWarning && last.reason != "FailedScheduling") || last.reason == "Pulling"
                   ? last.message
                   : tr("Its containers are starting.");
    }
    return !m_delivery.isReady() || m_observations.size() == 1
               ? tr("Copying its code and data into the cluster.")
               : tr("Its pods are finding each other, through the cluster's DNS.");
}

Async<> PodMonitor::deliverJob(AttemptOrder order)
{
    const Result<AttemptInputs> inputs = order.inputs();
    if (!inputs) {
        m_deliveryFailure = {ReasonCode::StartFailed, inputs.error().firstMessage()};
        co_return;
    }
    PodDelivery delivery{order.job, m_connection.kubectl(), m_engine.jobFiles(),
                         m_connection.volumeOf(order.job) != nullptr, inputs->secrets};
    for (qsizetype i = 0; i < m_observations.size(); ++i) {
        if (const PodObservation& one = m_observations[i]; one.lacksPlan)
            delivery.targets << PodDelivery::Target{i, one.pod.name(), one.pod.node(), one.sidecar};
    }
    const auto work = [delivery](const Cancelled& cancelled) { return deliverToPods(delivery, cancelled); };
    const Result<> delivered = co_await inBackground(work).on(this);
    if (!delivered && delivered.error().code != ErrorCode::Unreachable)
        m_deliveryFailure = {ReasonCode::DataFailed, delivered.error().message};
}

/// The ends are held back until all are in, and Kubernetes has said why: to a runner an eviction, a preemption and a
/// deletion are all the same signal.
void PodMonitor::reportRun(const Job& job)
{
    std::optional<Reason> imposed;
    bool needsCause = false;
    for (qsizetype i = 0; i < m_observations.size() && !imposed; ++i) {
        const TaskReport& report = m_observations[i].report;
        if (report.end == TaskReport::End::Recorded && report.result.cause != run::EndCause::RunnerSignalled)
            continue;
        needsCause = true;
        if (const std::optional<Reason> reason = m_observations[i].pod.whyEnded(eventsOf(job, i)))
            imposed = ofTask(job, i, *reason);
    }
    if (std::ranges::all_of(m_observations, &PodObservation::isFinal)
        && (imposed || !needsCause || lasts(m_unexplained, true, 15s))) {
        endAll(job, imposed);
        return;
    }
    seen::Tasks tasks;
    for (const PodObservation& observation : std::as_const(m_observations))
        tasks.reports.emplace_back(observation.report).end.reset();
    m_engine.report(job, tasks);
}

void PodMonitor::endAll(const Job& job, const std::optional<Reason>& imposed)
{
    seen::Tasks tasks;
    for (const PodObservation& observation : std::as_const(m_observations)) {
        TaskReport& report = tasks.reports.emplace_back(observation.report);
        report.endAsLost(now());
        report.imposed = imposed;
    }
    m_engine.report(job, tasks);
}

QList<kube::PodEvent> PodMonitor::eventsOf(const Job& job, qsizetype task) const
{
    return m_connection.eventsOf(job.current().schedulerId, job.current().tasks[task].name);
}

} // namespace ty::server
