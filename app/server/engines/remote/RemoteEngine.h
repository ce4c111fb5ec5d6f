#pragma once

#include "app/server/engines/Engine.h"

namespace ty::server {

/// What the engines of clusters share: they keep their orders, and a reconciler works through them.
class RemoteEngine : public Engine {
    Q_OBJECT

public:
    QString folderFor(const QString& jobId) const override { return status().workFolder + "/jobs/" + jobId; }
    Assignment assign(const Job& job) const override;
    void ensure(const AttemptOrder& order) override;
    void forget(const QString& jobId) override;
    void release(const AttemptHandle& handle) override;
    Result<TaskFolder> exec(const Job& job, const TaskKey& task) const override;

    // For the reconciler.

    const JobFiles& jobFiles() const { return m_files; }
    /// By job. They show the effect of an observation only once that is stored.
    const QMap<QString, AttemptOrder>& orders() const { return m_orders; }
    /// Null if that attempt is over.
    const Job* latest(const Job& job) const;
    /// By their ids.
    const QMap<QString, AttemptHandle>& handlesToRelease() const { return m_handles; }
    void finishRelease(const AttemptHandle& handle);

    void report(const Job& job, const Seen& what);
    void reportStale(const Job& job, bool isStale);
    void reportOutput(const QString& jobId);

signals:
    /// There is a new job, a job has a new intent, or something is to be released.
    void workArrived();
    /// Any order has changed or gone.
    void ordersChanged();

protected:
    RemoteEngine(std::unique_ptr<ClusterConnection> connection, JobFiles files);

    /// The arguments with which the local account's runner becomes one beside this running task.
    virtual QStringList approachTo(const Job& job, const QString& task) const = 0;

private:
    JobFiles m_files;
    QMap<QString, AttemptOrder> m_orders;
    QMap<QString, AttemptHandle> m_handles;
};

} // namespace ty::server
