#include "app/server/jobs/lifecycle/Dispatcher.h"

#include "app/server/engines/launch/TaskOrders.h"
#include "app/server/jobs/files/SealedFiles.h"
#include "app/server/jobs/lifecycle/ClusterJobs.h"
#include "app/server/jobs/submit/TaskSecrets.h"
#include "app/server/scheduler/QueueAdmission.h"
#include "models/core/Text.h"
#include "models/domain/launch/Rendezvous.h"
#include "models/domain/spec/Secrets.h"

#include <sys/statvfs.h>

namespace ty::server {
namespace {

/// Each is a write. The jobs behind these are told a moment later, so that other requests get their turn.
constexpr int reasonsPerRun = 2 * schedulingDepth;

} // namespace

Dispatcher::Dispatcher(Database& database, JobStore& store, JobRepository& repository, Engine& engine,
                       const LibraryService& library, const QueuePolicyStore& rules, const MemberStore& members,
                       JobFiles files)
    : m_database(database), m_store(store), m_repository(repository), m_engine(engine), m_library(library),
      m_rules(rules), m_members(members), m_files(std::move(files)), m_tracker(store, repository, engine, m_files),
      m_gpus(engine, repository)
{
    connect(&m_gpus, &GpuWatch::looked, this, &Dispatcher::runQueue);
    connect(&engine, &Engine::machineChanged, this, &Dispatcher::runQueue);
    connect(&m_tracker, &Tracker::ordersChanged, this, &Dispatcher::reconcile);
    connect(&m_tracker, &Tracker::resourcesFreed, this, &Dispatcher::runQueue);
    m_backoff.setSingleShot(true);
    m_backoff.setTimerType(Qt::PreciseTimer);
    connect(&m_backoff, &QTimer::timeout, this, &Dispatcher::runQueue);

    // After a failed write, such as on a full disk, the facts are still in the run folders.
    m_recovery.setSingleShot(true);
    connect(&m_recovery, &QTimer::timeout, this, &Dispatcher::resume);
    connect(&repository, &JobRepository::reverted, this, [this] {
        if (!m_recovery.isActive())
            m_recovery.start(std::chrono::seconds(2));
    });
    resume();
}

void Dispatcher::resume()
{
    for (const Job& job : m_repository.startedHere())
        reconcile(job.id);
    runQueue();
}

SchedulerState Dispatcher::state() const
{
    SchedulerState state{.machine = m_engine.machine(), .rules = m_rules.rules(), .at = now()};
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

void Dispatcher::afterLookingAtGpus(QObject* owner, const std::function<void()>& done)
{
    if (m_engine.machine().gpus.isEmpty() || m_gpus.isFresh()) {
        done();
        return;
    }
    connect(&m_gpus, &GpuWatch::looked, owner, done, Qt::SingleShotConnection);
    m_gpus.look();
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
    for (qsizetype blocking = 0; requests.size() < m_repository.waiting().size() && blocking < schedulingDepth;)
        blocking +=
            stepsAside(state, requests.emplace_back(ResourceRequest::of(m_repository.waiting()[requests.size()]))) ? 0
                                                                                                                   : 1;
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
        const std::optional<Reason> reason =
            holdBack(schedulerStateOn(job.spec.cluster, m_rules, m_repository), ahead + QList{job}).last();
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

Result<run::Secrets> Dispatcher::secretsOf(const Job& job) const
{
    Result<run::Secrets> secrets =
        secretsFor(job.spec, m_store.sealedSpec(job.id), m_files.foldersOf(job), m_library, job.owner);
    if (secrets && !job.spec.snapshot.isEmpty()) {
        const SealedFiles sealed = SealedFiles::of(m_files.snapshot(job.spec.snapshot), m_library.vault());
        if (!m_files.accounts->isTeam() || sealed.owner == job.owner)
            addSecretFiles(sealed.contents, *secrets);
    }
    return secrets;
}

JobSpec Dispatcher::unmaskedSpecOf(const Job& job) const
{
    return unmasked(job.spec, unsealSpec(m_store.sealedSpec(job.id), m_library.vault()).value_or(JobSpec{}));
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
            m_repository.move(job, JobStatus::Failed, decision.reason);
            continue;
        }
        ++staying;
        if (decision.kind == Decision::Kind::Rest)
            nextRetry = std::min(nextRetry, job.current().notBefore.value_or(nextRetry));
        if (decision.kind == Decision::Kind::Wait)
            keepWaiting(job, decision.told());
        for (const QString& victim : awaitsLook ? QStringList() : decision.victims)
            preempt(victim);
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

bool Dispatcher::prepareOrDrop(Job job)
{
    if (const std::optional<QString> why = m_members.whyNotStart(job)) {
        m_repository.move(job, JobStatus::Stopped, {ReasonCode::Stopped, *why});
        return true;
    }
    const Result<> prepared = m_files.prepare(job);
    if (prepared)
        return false;
    if (m_files.accountOf(job).isResting()) {
        job.current().notBefore = now() + std::chrono::seconds(30);
        job.current().reason = {ReasonCode::Backoff, prepared.error().message};
        m_repository.save(job);
    } else {
        m_repository.move(job, JobStatus::Failed, {ReasonCode::StartFailed, prepared.error().message});
    }
    return true;
}

QList<Job> Dispatcher::withdrawForbidden()
{
    QList<Job> stopped;
    for (const Job& job : m_repository.waiting() + m_repository.onClusters()) {
        const bool waits = job.status() == JobStatus::Queued && !job.external;
        if (const std::optional<QString> why = waits ? m_members.whyNotStart(job) : std::nullopt)
            m_repository.withdraw(stopped.emplace_back(job), *why);
    }
    runQueue();
    return stopped;
}

void Dispatcher::preempt(const QString& id)
{
    Job job = m_repository.started().value(id);
    if (job.id.isEmpty())
        return;
    m_repository.move(
        job, JobStatus::Stopping,
        {ReasonCode::Preempted, tr("Gives way to an urgent job. It has %1 to save, and then returns to the queue.")
                                    .arg(formatDuration(job.spec.stopGrace.value_or(defaultStopGrace)))});
    reconcile(id);
}

void Dispatcher::keepWaiting(const Job& waiting, const Reason& reason)
{
    if (waiting.current().reason == reason || m_reasonsLeft == 0)
        return;
    --m_reasonsLeft;
    Job job = waiting;
    const Reason before = std::exchange(job.current().reason, reason);
    m_repository.save(job);
    if (before.code == ReasonCode::Submitted || before.code == ReasonCode::Backoff)
        m_repository.addEvent(
            job.id,
            {.time = now(), .attempt = job.current().number, .status = JobStatus::Queued, .message = reason.text});
}

void Dispatcher::start(Job job, QList<int> gpus)
{
    const QList<PlannedTask> planned = job.spec.tasks();
    const bool hasTaskPorts = needsTaskPorts(job.spec.deployment.value_or(Deployment{}).type);
    const std::optional<int> fixed = fixedMasterPort(job.spec);
    const QList<int> ports =
        m_engine.freePorts(hasTaskPorts ? planned.size() + 1 : 1, heldPorts() << fixed.value_or(0));

    Attempt& attempt = job.current();
    attempt.masterPort = fixed.value_or(ports.value(0));
    attempt.tasks.clear();
    for (const PlannedTask& task : planned) {
        const QList<int> own = gpus.first(task.resources().gpus);
        gpus.remove(0, own.size());
        attempt.tasks << Task{.name = task.name(),
                              .node = m_engine.machine().name,
                              .gpus = own,
                              .port = ports.value(attempt.tasks.size() + 1)};
    }
    m_repository.move(job, JobStatus::Preparing, Tracker::preparingReason());
    reconcile(job.id);
}

void Dispatcher::reconcile(const QString& id)
{
    const Job job = m_repository.started().value(id);
    if (job.spec.isOnCluster())
        return;
    m_database.committed().then(this, [this, job](const Result<>& saved) {
        const auto latest = m_repository.started().find(job.id);
        if (!saved || latest == m_repository.started().end() || latest->current().number != job.current().number)
            return;
        m_tracker.follow(job);
        const Result<run::Secrets> secrets = secretsOf(job);
        const TaskOrders orders(job, m_files, m_files.accountOf(job));
        for (qsizetype i = 0; i < job.current().tasks.size(); ++i) {
            TaskOrder order = orders.orderFor(i);
            order.secrets = secrets;
            if (!m_tracker.hasEnded(order))
                m_engine.ensure(order);
        }
    });
}

} // namespace ty::server
