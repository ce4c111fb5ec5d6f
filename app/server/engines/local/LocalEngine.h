#pragma once

#include "app/server/engines/local/LocalTask.h"

#include <map>

namespace ty::server {

/// Runs tasks on the server's own computer.
class LocalEngine : public Engine {
public:
    LocalEngine();

    Machine machine() const override { return m_machine; }
    QList<int> freePorts(qsizetype count, const QSet<int>& taken) const override;
    void findGpuProcesses(QObject* owner,
                          const std::function<void(const QMap<int, QList<GpuProcess>>&)>& done) const override;
    void ensure(const TaskOrder& order) override;

private:
    void probeAgainIfNeeded();

    QString m_nvidiaSmi;
    Machine m_machine;
    FolderWatcher m_watcher;
    std::map<std::string, LocalTask*> m_tasks; ///< By launch id.
};

} // namespace ty::server
