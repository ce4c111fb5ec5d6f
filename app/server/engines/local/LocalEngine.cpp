#include "app/server/engines/local/LocalEngine.h"

#include "app/server/engines/launch/Provisioning.h"
#include "app/server/engines/launch/SpecPathChecks.h"
#include "app/server/host/Hardware.h"
#include "models/core/Background.h"

#include <QRandomGenerator>

#include <netinet/in.h>

namespace ty::server {

LocalEngine::LocalEngine(JobFiles files)
    : Engine(std::make_unique<ClusterConnection>(
          ClusterStatus{.cluster = localCluster, .state = ClusterState::Ready, .engine = EngineKind::Local},
          files.accounts->own())),
      m_files(std::move(files)), m_nvidiaSmi(findNvidiaSmi()), m_machine(probeMachine(m_nvidiaSmi))
{
    spawn(probeUntilGpusAnswer());
}

Async<> LocalEngine::probeUntilGpusAnswer()
{
    while (!m_machine.gpuProblem.isEmpty()) {
        co_await delay(std::chrono::minutes(1)).on(this);
        const Machine machine =
            co_await inBackground([program = m_nvidiaSmi] { return probeMachine(program); }).on(this);
        if (std::exchange(m_machine, machine) != machine)
            emit capacityChanged();
    }
}

/// From below the range that Linux gives to outgoing connections, so that none takes a port before its task listens.
QList<int> LocalEngine::freePorts(qsizetype count, const QSet<int>& taken) const
{
    constexpr int lowest = 20'000;
    constexpr int range = 9'000;
    QList<int> ports;
    for (int i = 0, first = QRandomGenerator::global()->bounded(range); i < range && ports.size() < count; ++i) {
        const int port = lowest + (first + i) % range;
        const sys::File socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
        const sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(static_cast<quint16>(port))};
        if (!taken.contains(port)
            && ::bind(socket.fd(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0)
            ports << port;
    }
    return ports;
}

Deferred<QMap<int, QList<GpuProcess>>> LocalEngine::gpuProcesses() const
{
    return inBackground([program = m_nvidiaSmi] { return findGpuProcesses(program); });
}

QList<FieldError> LocalEngine::validate(const JobSpec& spec, const Member&, const Account& account) const
{
    return inputErrors(account, spec) + missingTools(spec, account) + refuseVolumes(spec);
}

void LocalEngine::ensure(const AttemptOrder& order)
{
    const Job& job = order.job;
    RunningAttempt& attempt = m_attempts[job.id];
    const bool isNew = attempt.tasks.empty() || attempt.job.current().number != job.current().number;
    const bool hasNewIntent = isNew || intentOf(attempt.job) != intentOf(job);
    if (isNew)
        start(attempt, order);
    attempt.job = job;
    attempt.isReportDue = true;
    for (qsizetype i = 0; hasNewIntent && i < attempt.reports.size(); ++i) {
        if (!attempt.reports[i].end)
            attempt.tasks[i]->request(job);
    }
    report(job.id);
}

void LocalEngine::start(RunningAttempt& attempt, const AttemptOrder& order)
{
    const Job& job = order.job;
    const Result<run::Secrets> secrets =
        order.inputs().and_then([](const AttemptInputs& inputs) { return Result(inputs.secrets); });
    const TaskOrders orders(job, m_files, m_files.accountOf(job));
    attempt = {.reports = QList<TaskReport>(job.current().tasks.size())};
    for (qsizetype i = 0; i < attempt.reports.size(); ++i) {
        TaskOrder own = orders.orderFor(i);
        own.secrets = secrets;
        own.launch.nvidiaSmi = m_nvidiaSmi.toStdString();
        own.launch.useCgroup = qEnvironmentVariable("TRAINYARD_CGROUPS") != "off";
        own.launch.runtimeFolder = own.folder.owner->runtimeFolder().toStdString();
        const LocalTask* task = attempt.tasks.emplace_back(std::make_unique<LocalTask>(own, m_watcher)).get();
        connect(task, &LocalTask::logGrew, this, [this, id = job.id] { emit logGrew(id); });
        connect(task, &LocalTask::samplesGrew, this, [this, id = job.id] { emit samplesGrew(id); });
        connect(task, &LocalTask::reported, this,
                [this, id = job.id, i](const TaskReport& report) { noteReport(id, i, report); });
    }
}

void LocalEngine::forget(const QString& jobId)
{
    m_attempts.erase(jobId);
}

/// The reports of many tasks come in bursts, and the job is stored once for each burst.
void LocalEngine::noteReport(const QString& jobId, qsizetype task, const TaskReport& report)
{
    RunningAttempt& attempt = m_attempts.at(jobId);
    if (attempt.reports[task].end)
        return;
    attempt.reports[task] = report;
    if (!std::exchange(attempt.isReportDue, true))
        QMetaObject::invokeMethod(this, [this, jobId] { this->report(jobId); }, Qt::QueuedConnection);
}

void LocalEngine::report(const QString& jobId)
{
    const auto found = m_attempts.find(jobId);
    if (found == m_attempts.end() || !std::exchange(found->second.isReportDue, false))
        return;
    const RunningAttempt& attempt = found->second;
    if (std::ranges::any_of(attempt.reports, [](const TaskReport& one) { return !one.launchId.empty(); }))
        emit observed({jobId, attempt.job.current().number, {}, seen::Tasks{attempt.reports}});
}

} // namespace ty::server
