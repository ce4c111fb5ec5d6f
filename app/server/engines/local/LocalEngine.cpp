#include "app/server/engines/local/LocalEngine.h"

#include "app/server/host/GpuProcesses.h"
#include "app/server/host/Hardware.h"
#include "models/core/Background.h"
#include "models/core/Text.h"

#include <QRandomGenerator>

#include <netinet/in.h>

namespace ty::server {

LocalEngine::LocalEngine() : m_nvidiaSmi(findNvidiaSmi()), m_machine(probeMachine(m_nvidiaSmi))
{
    probeAgainIfNeeded();
}

void LocalEngine::probeAgainIfNeeded()
{
    if (m_machine.gpuProblem.isEmpty())
        return;
    QTimer::singleShot(std::chrono::minutes(1), this, [this] {
        inBackground([program = m_nvidiaSmi] { return probeMachine(program); }).then(this, [this](const Machine& machine) {
                if (std::exchange(m_machine, machine) != machine)
                    emit machineChanged();
                probeAgainIfNeeded();
            });
    });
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

void LocalEngine::findGpuProcesses(QObject* owner,
                                   const std::function<void(const QMap<int, QList<GpuProcess>>&)>& done) const
{
    inBackground([program = m_nvidiaSmi] { return server::findGpuProcesses(program); }).then(owner, done);
}

void LocalEngine::ensure(const TaskOrder& order)
{
    LocalTask* task = m_tasks[order.launch.id];
    if (!task) {
        TaskOrder local = order;
        local.launch.nvidiaSmi = m_nvidiaSmi.toStdString();
        local.launch.useCgroup = qEnvironmentVariable("TRAINYARD_CGROUPS") != "off";
        local.launch.runtimeFolder = order.folder.owner->runtimeFolder().toStdString();
        m_tasks[order.launch.id] = task = new LocalTask(local, m_watcher, this);
        connect(task, &LocalTask::logGrew, this, [this, id = order.jobId] { emit logGrew(id); });
        connect(task, &LocalTask::samplesGrew, this, [this, id = order.jobId] { emit samplesGrew(id); });
        connect(task, &LocalTask::reported, this, [this, task](const TaskReport& report) {
            if (report.end) {
                m_tasks.erase(report.launchId);
                task->disconnect(this);
                task->deleteLater();
            }
            emit reported(report);
        });
    }
    task->request(order);
    task->refresh();
}

} // namespace ty::server
