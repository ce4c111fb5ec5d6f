#pragma once

#include "app/server/engines/local/LocalTask.h"

#include <map>

namespace ty::server {

/// Runs tasks on the server's own computer.
class LocalEngine : public Engine {
public:
    LocalEngine(const Account& account, QString runnerProgram);

    Machine machine() const override { return m_machine; }
    QList<int> freePorts(qsizetype count, const QSet<int>& taken) const override;
    void findGpuProcesses(QObject* owner,
                          const std::function<void(const QMap<int, QList<GpuProcess>>&)>& done) const override;
    void ensure(const TaskOrder& order) override;
    void configureSession(QProcess& process, const run::RunFolder& folder, const QString& terminalSize,
                          const QStringList& command) const override;

    void configureViewer(QProcess& process, const run::RunFolder& folder, bool isPrivate) const override;
    void configureTunnel(QProcess& process, quint64 marker, int port) const override;
    void configureProbe(QProcess& process, const QString& action) const override;

private:
    void probeAgainIfNeeded();

    const Account& m_account;
    QString m_runnerProgram;
    QString m_nvidiaSmi;
    Machine m_machine;
    FolderWatcher m_watcher;
    std::map<std::string, LocalTask*> m_tasks; ///< By launch id.
};

} // namespace ty::server
