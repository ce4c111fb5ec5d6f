#pragma once

#include "app/server/engines/Engine.h"
#include "app/server/engines/local/FolderWatcher.h"
#include "app/server/engines/local/LocalTask.h"

#include <map>

namespace ty::server {

/// Runs tasks on the server's own computer, each as its job's account.
class LocalEngine : public Engine, public Host {
public:
    explicit LocalEngine(JobFiles files);

    QList<FieldError> validate(const JobSpec& spec, const Member& member, const Account& account) const override;
    void ensure(const AttemptOrder& order) override;
    void forget(const QString& jobId) override;
    std::shared_ptr<const Account> files(const Job& job) const override { return m_files.accountOf(job).borrowed(); }
    Result<TaskFolder> exec(const Job& /*job*/, const TaskKey& task) const override { return m_files.runFolder(task); }
    Host* host() override { return this; }

    Machine machine() const override { return m_machine; }
    QList<int> freePorts(qsizetype count, const QSet<int>& taken) const override;
    Deferred<QMap<int, QList<GpuProcess>>> gpuProcesses() const override;

private:
    struct RunningAttempt {
        Job job;
        std::vector<std::unique_ptr<LocalTask>> tasks;
        QList<TaskReport> reports;
        bool isReportDue = false;
    };

    Async<> probeUntilGpusAnswer();
    void start(RunningAttempt& attempt, const AttemptOrder& order);
    void noteReport(const QString& jobId, qsizetype task, const TaskReport& report);
    void report(const QString& jobId);

    JobFiles m_files;
    QString m_nvidiaSmi;
    Machine m_machine;
    FolderWatcher m_watcher;
    std::map<QString, RunningAttempt> m_attempts; ///< By job.
};

} // namespace ty::server
