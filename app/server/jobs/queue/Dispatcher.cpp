#include "app/server/jobs/queue/Dispatcher.h"

#include "app/server/host/Log.h"
#include "app/server/scheduler/QueueAdmission.h"
#include "models/core/Text.h"
#include "models/domain/launch/Rendezvous.h"

#include <sys/statvfs.h>

namespace ty::server {
namespace {

/// Each new reason is a write. The jobs further back get theirs a moment later, so that other requests get their turn.
constexpr int reasonsPerRun = 2 * schedulingDepth;

} // namespace

Dispatcher::Dispatcher(Database& database, JobRepository& repository, JobController& controller,
                       EngineRegistry& engines, const QueuePolicyStore& rules, const MemberStore& members,
                       JobFiles files)
    : m_database(database), m_repository(repository), m_controller(controller), m_engines(engines),
      m_host(*engines.local().host()), m_rules(rules), m_members(members), m_files(std::move(files)),
      m_gpus(m_host, repository)
{
    connect(&m_gpus, &GpuWatch::looked, this, &Dispatcher::runQueue);
    connect(&engines.local(), &Engine::capacityChanged, this, &Dispatcher::runQueue);
    connect(&controller, &JobController::queueMayMove, this, &Dispatcher::runQueue);
    m_backoff.setSingleShot(true);
    m_backoff.setTimerType(Qt::PreciseTimer);
    connect(&m_backoff, &QTimer::timeout, this, &Dispatcher::runQueue);

    connect(&engines, &EngineRegistry::added, this, [this](const Engine* engine) {
        connect(engine, &Engine::capacityChanged, this, [this] { m_clustersDue.request(); });
    });
    connect(&repository, &JobRepository::changed, this, [this](const Job& job) {
        if (job.spec.isOnCluster())
            m_clustersDue.request();
    });
    spawn(serveClusters());
}

SchedulerState Dispatcher::state() const
{
    SchedulerState state{.machine = m_host.machine(), .rules = m_rules.rules(), .at = now()};
    for (Gpu& gpu : state.machine.gpus) {
        gpu.outsiders = m_gpus.outsidersOn(gpu.index);
        if (const auto rule = std::ranges::find(state.rules.gpus, gpu.index, &GpuRule::gpu);
            rule != state.rules.gpus.end())
            gpu.mode = rule->mode;
    }
    for (const Job& job : m_repository.startedHere())
        state.allocations << Allocation::of(job);
    return state;
}

Machine Dispatcher::machine() const
{
    Machine machine = state().busy();
    machine.waitingJobs = static_cast<int>(m_repository.waiting().size());
    machine.queuePaused = m_rules.rules().paused;
    return machine;
}

Deferred<bool> Dispatcher::gpusChecked()
{
    const auto isKnown = [this] { return m_host.machine().gpus.isEmpty() || m_gpus.isFresh(); };
    if (!isKnown())
        m_gpus.look();
    return until(&m_gpus, &GpuWatch::looked, isKnown);
}

QSet<int> Dispatcher::heldPorts() const
{
    QSet<int> ports;
    for (const Job& job : m_repository.startedHere()) {
        ports << job.current().masterPort;
        for (const Task& task : job.current().tasks)
            ports << task.port;
    }
    return ports;
}

QList<ResourceRequest> Dispatcher::front(const SchedulerState& state) const
{
    QList<ResourceRequest> requests;
    for (qsizetype blocking = 0; const Job& job : m_repository.waiting()) {
        requests << ResourceRequest::of(job);
        if (!stepsAside(state, requests.last()) && ++blocking == schedulingDepth)
            break;
    }
    return requests;
}

qsizetype Dispatcher::placeFor(const Job& job) const
{
    return job.spec.isUrgent() ? m_repository.urgentCount(job.spec.cluster)
                               : m_repository.waiting(job.spec.cluster).size();
}

std::optional<QString> Dispatcher::expectedWait(const Job& job) const
{
    if (job.spec.isOnCluster()) {
        const QList<Job> ahead = m_repository.waiting(job.spec.cluster).first(placeFor(job));
        const std::optional<Reason> reason = holdBack(stateOn(job.spec.cluster), ahead + QList{job}).last();
        return reason ? std::optional(reason->text) : std::nullopt;
    }
    const SchedulerState present = state();
    const QList<ResourceRequest> seen = front(present);
    if (placeFor(job) > seen.size())
        return farBackReason().text;
    const Decision decision = schedule(present, seen.first(placeFor(job)) << ResourceRequest::of(job)).last();
    if (!decision.victims.isEmpty())
        return tr("Stops %1, and starts once that is done.")
            .arg(counted(static_cast<double>(decision.victims.size()), tr("preemptible job"), tr("preemptible jobs")));
    return decision.kind == Decision::Kind::Start ? std::nullopt : std::optional(decision.told().text);
}

void Dispatcher::releaseQueue()
{
    --m_holds;
    runQueue();
}

void Dispatcher::runQueue()
{
    if (isHeld())
        return;
    m_clustersDue.request();
    m_reasonsLeft = reasonsPerRun;
    while (runPass()) {
    }
    if (m_reasonsLeft == 0)
        m_backoff.start(0);
    m_gpus.setEager(!m_repository.waiting().isEmpty());
    announceMachine();
}

std::optional<Reason> Dispatcher::waitBehindAll(const JobSpec& spec, const QString& owner) const
{
    if (spec.isUrgent() || spec.isOnCluster())
        return std::nullopt;
    if (m_isBacklogged)
        return farBackReason();
    if (const QueueRules rules = m_rules.rules(); rules.paused || rules.quotas.isEmpty())
        return std::nullopt;
    return heldByQuota(state(), ResourceRequest::of(Job{.owner = owner, .spec = spec, .attempts = {Attempt{}}}));
}

void Dispatcher::announceMachine()
{
    m_database.committed().then(this, [this](const Result<>&) {
        if (const Machine current = machine(); std::exchange(m_announced, current) != current)
            emit machineChanged(current);
    });
}

bool Dispatcher::runPass()
{
    const SchedulerState present = state();
    const QList<Decision> decisions = schedule(present, front(present));
    const QList<Job> jobs = m_repository.waiting().first(decisions.size());
    const bool sawAll = jobs.size() == m_repository.waiting().size();
    m_isBacklogged = !sawAll;
    bool awaitsLook = false;
    qsizetype staying = 0;
    Time nextRetry = Time::max();
    for (qsizetype i = 0; Job job : jobs) {
        const Decision& decision = decisions[i++];
        // Whether an outside process has a GPU must be known before it is handed out. The jobs behind keep their turn.
        const bool takesGpus =
            !decision.gpus.isEmpty() || (!decision.victims.isEmpty() && !present.machine.gpus.isEmpty());
        awaitsLook |= takesGpus && !m_gpus.isFresh(decision.gpus);
        if (decision.kind == Decision::Kind::Start && isDiskFull()) {
            ++staying;
            nextRetry = now() + std::chrono::seconds(2);
            keepWaiting(job, {ReasonCode::DiskFull, tr("The disk is full, so the job waits until there is room.")});
            continue;
        }
        if (decision.kind == Decision::Kind::Start && !awaitsLook) {
            if (prepareOrDrop(job))
                return true; // What it would have had is free for those behind it.
            start(job, decision.gpus);
            continue;
        }
        if (decision.kind == Decision::Kind::Fail) {
            m_controller.apply(job, command::End{JobStatus::Failed, decision.reason});
            continue;
        }
        ++staying;
        if (decision.kind == Decision::Kind::Rest)
            nextRetry = std::min(nextRetry, job.current().notBefore.value_or(nextRetry));
        if (decision.kind == Decision::Kind::Wait)
            keepWaiting(job, decision.told());
        if (!awaitsLook)
            preemptFor(job, decision.victims);
    }
    if (awaitsLook)
        m_gpus.look();
    if (nextRetry != Time::max())
        m_backoff.start(std::clamp<Duration>(nextRetry - now(), {}, std::chrono::minutes(1)));
    if (!sawAll && staying < jobs.size())
        return true;

    const Reason farBack = farBackReason();
    for (qsizetype i = staying; i < m_repository.waiting().size(); ++i)
        keepWaiting(m_repository.waiting()[i], farBack);
    return false;
}

/// A job that started now would fail, and so would each one behind it.
bool Dispatcher::isDiskFull() const
{
    struct statvfs disk = {};
    return ::statvfs(m_files.disks->current().jobs().toUtf8(), &disk) == 0 && disk.f_blocks > 0
           && disk.f_bavail * disk.f_frsize < 4 * MiB;
}

bool Dispatcher::prepareOrDrop(const Job& job)
{
    if (const std::optional<QString> why = m_members.whyNotStart(job)) {
        m_controller.apply(job, command::End{JobStatus::Stopped, {ReasonCode::Stopped, *why}});
        return true;
    }
    const Result<> prepared = m_files.prepare(job);
    if (prepared)
        return false;
    if (m_files.accountOf(job).isResting() && !job.capabilities().ownsQueue)
        m_controller.apply(job, command::Postpone{prepared.error().message, std::chrono::seconds(30)});
    else
        m_controller.apply(job, command::End{JobStatus::Failed, {ReasonCode::StartFailed, prepared.error().message}});
    return true;
}

void Dispatcher::preemptFor(const Job& job, const QStringList& victims)
{
    for (const QString& id : victims) {
        const std::optional<Job> victim = m_repository.find(id);
        if (!victim)
            continue;
        qCInfo(logScheduler, "%s gives way to the urgent job %s", forLog(id).data(), forLog(job.id).data());
        m_controller.apply(*victim, command::Preempt{});
    }
}

QList<Job> Dispatcher::withdrawForbidden()
{
    QList<Job> stopped;
    for (const Job& job : m_repository.waiting() + m_repository.onClusters()) {
        const bool waits = job.status() == JobStatus::Queued && !job.external;
        if (const std::optional<QString> why = waits ? m_members.whyNotStart(job) : std::nullopt)
            stopped << m_controller.apply(job, command::Stop{.why = *why});
    }
    runQueue();
    return stopped;
}

void Dispatcher::keepWaiting(const Job& waiting, const Reason& reason)
{
    if (waiting.current().reason == reason || m_reasonsLeft == 0)
        return;
    --m_reasonsLeft;
    qCDebug(logScheduler, "%s waits: %s", forLog(waiting.id).data(), forLog(reason.text).data());
    seen::Waiting wait{reason};
    if (const ReasonCode before = waiting.current().reason.code;
        before == ReasonCode::Submitted || before == ReasonCode::Backoff)
        wait.event = EventLevel::Info;
    m_controller.apply(waiting, wait);
}

void Dispatcher::start(const Job& job, QList<int> gpus)
{
    const QList<PlannedTask> planned = job.spec.tasks();
    const bool hasTaskPorts = needsTaskPorts(job.spec.deployment.value_or(Deployment{}).type);
    const std::optional<int> fixed = fixedMasterPort(job.spec);
    const QList<int> ports = m_host.freePorts(hasTaskPorts ? planned.size() + 1 : 1, heldPorts() << fixed.value_or(0));

    qCInfo(logScheduler, "%s starts on %s with %s, %s. Its last reason: %s", forLog(job.id).data(),
           forLog(m_host.machine().name).data(),
           forLog(describeResources(totalOf(planned))
                  + (gpus.isEmpty() ? "" : " (GPU " + Task{.gpus = gpus}.gpuText() + ')'))
               .data(),
           m_repository.waiting().first().id == job.id ? "as the first in the queue"
                                                       : "since it delays no job ahead of it",
           forLog(job.current().reason.text).data());
    Assignment assignment{.masterPort = fixed.value_or(ports.value(0))};
    for (const PlannedTask& task : planned) {
        const QList<int> own = gpus.first(task.resources().gpus);
        gpus.remove(0, own.size());
        assignment.tasks << Task{.name = task.name(),
                                 .node = m_host.machine().name,
                                 .gpus = own,
                                 .port = ports.value(assignment.tasks.size() + 1)};
    }
    m_controller.apply(job, command::Start{assignment});
}

} // namespace ty::server
