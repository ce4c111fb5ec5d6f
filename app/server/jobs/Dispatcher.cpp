#include "app/server/jobs/Dispatcher.h"

#include "app/server/jobs/TaskOrders.h"
#include "app/server/jobs/TaskSecrets.h"
#include "app/server/queue/Scheduler.h"
#include "models/domain/Rendezvous.h"

namespace ty::server {
namespace {

QList<Demand> demandsOf(const QList<Job>& jobs)
{
    QList<Demand> demands;
    for (const Job& job : jobs)
        demands << Demand::of(job.spec);
    return demands;
}

} // namespace

Dispatcher::Dispatcher(Database& database, JobStore& store, JobLedger& ledger, Engine& engine, const Account& account,
                       const LibraryService& library, JobFiles files)
    : m_database(database), m_store(store), m_ledger(ledger), m_engine(engine), m_account(account), m_library(library),
      m_files(std::move(files)), m_tracker(store, ledger, engine, m_files)
{
    connect(&engine, &Engine::machineChanged, this, &Dispatcher::runQueue);
    connect(&m_tracker, &Tracker::ordersChanged, this, &Dispatcher::pursue);
    connect(&m_tracker, &Tracker::resourcesFreed, this, &Dispatcher::runQueue);
    m_backoff.setSingleShot(true);
    m_backoff.setTimerType(Qt::PreciseTimer);
    connect(&m_backoff, &QTimer::timeout, this, &Dispatcher::runQueue);

    // After a failed write, such as on a full disk, the facts are still in the run folders.
    m_recovery.setSingleShot(true);
    connect(&m_recovery, &QTimer::timeout, this, &Dispatcher::resume);
    connect(&ledger, &JobLedger::reverted, this, [this] {
        if (!m_recovery.isActive())
            m_recovery.start(std::chrono::seconds(2));
    });
    resume();
}

void Dispatcher::resume()
{
    for (const Job& job : m_ledger.started())
        pursue(job.id);
    runQueue();
}

Machine Dispatcher::machine() const
{
    Machine machine = m_engine.machine();
    for (const Job& job : m_ledger.started()) {
        QList<int> gpus;
        for (const Task& task : job.current().tasks)
            gpus << task.gpus;
        reserve(machine, totalOf(job.spec.tasks()), gpus);
    }
    machine.waitingJobs = static_cast<int>(m_ledger.waiting().size());
    return machine;
}

QSet<int> Dispatcher::heldPorts() const
{
    QSet<int> ports;
    for (const Job& job : m_ledger.started()) {
        ports << job.current().masterPort;
        for (const Task& task : job.current().tasks)
            ports << task.port;
    }
    return ports;
}

Dispatcher::Front Dispatcher::front() const
{
    Front front;
    for (const Time at = now(); front.length < m_ledger.waiting().size() && front.jobs.size() < schedulingDepth;
         ++front.length) {
        const Job& job = m_ledger.waiting()[front.length];
        if (const Time due = job.current().notBefore.value_or(at); due > at)
            front.nextRetry = std::min(due, front.nextRetry.value_or(due));
        else
            front.jobs << job;
    }
    return front;
}

std::optional<QString> Dispatcher::expectedWait(const JobSpec& spec) const
{
    const QList<Job> ahead = front().jobs;
    if (ahead.size() >= schedulingDepth)
        return farBackReason().text;
    const Decision decision = schedule(machine(), demandsOf(ahead) << Demand::of(spec), heldPorts()).last();
    return decision.kind == Decision::Kind::Start ? std::nullopt : std::optional(decision.reason.text);
}

Result<run::Secrets> Dispatcher::secretsOf(const Job& job) const
{
    return secretsFor(job.spec, m_store.sealedParameters(job.id), m_files.foldersOf(job.id), m_library);
}

void Dispatcher::runQueue()
{
    for (bool moved = true; std::exchange(moved, false);) {
        QList<Job> jobs = front().jobs;
        const QList<Decision> decisions = schedule(machine(), demandsOf(jobs), heldPorts());
        for (qsizetype i = 0; i < jobs.size(); ++i) {
            if (decisions[i].kind == Decision::Kind::Wait)
                keepWaiting(jobs[i], decisions[i].reason);
            else if (decisions[i].kind == Decision::Kind::Start)
                start(jobs[i], decisions[i].gpus);
            else
                m_ledger.move(jobs[i], JobStatus::Failed, decisions[i].reason);
            moved |= decisions[i].kind != Decision::Kind::Wait && jobs.size() == schedulingDepth;
        }
    }

    const Front rest = front();
    for (qsizetype i = m_ledger.waiting().size() - 1;
         i >= rest.length && m_ledger.waiting()[i].current().reason != farBackReason(); --i)
        keepWaiting(m_ledger.waiting()[i], farBackReason());
    // Also for a retry whose delay has run out since the pass began.
    if (std::ranges::any_of(rest.jobs, [](const Job& job) { return job.current().reason.code == ReasonCode::Backoff; }))
        m_backoff.start(0);
    else if (rest.nextRetry)
        m_backoff.start(std::clamp<Duration>(*rest.nextRetry - now(), {}, std::chrono::minutes(1)));

    m_database.afterCommit(this, [this](const Result<>&) {
        if (const Machine current = machine(); std::exchange(m_announced, current) != current)
            emit machineChanged(current);
    });
}

void Dispatcher::keepWaiting(Job job, const Reason& reason)
{
    const Reason before = std::exchange(job.current().reason, reason);
    if (before == reason)
        return;
    m_ledger.save(job);
    if (before.code == ReasonCode::Submitted || before.code == ReasonCode::Backoff)
        m_ledger.addEvent(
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
    m_ledger.move(job, JobStatus::Preparing, Tracker::preparingReason());
    pursue(job.id);
}

void Dispatcher::pursue(const QString& id)
{
    const Job job = m_ledger.started().value(id);
    m_database.afterCommit(this, [this, job](const Result<>& saved) {
        const auto latest = m_ledger.started().find(job.id);
        if (!saved || latest == m_ledger.started().end() || latest->current().number != job.current().number)
            return;
        m_tracker.follow(job);
        const Result<run::Secrets> secrets = secretsOf(job);
        const TaskOrders orders(job, m_files, m_account);
        for (qsizetype i = 0; i < job.current().tasks.size(); ++i) {
            TaskOrder order = orders.orderFor(i);
            order.secrets = secrets;
            if (!m_tracker.hasEnded(order))
                m_engine.ensure(order);
        }
    });
}

} // namespace ty::server
