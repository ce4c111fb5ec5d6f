#pragma once

#include "app/server/engines/remote/RemoteEngine.h"
#include "app/server/engines/slurm/SlurmQueue.h"
#include "app/server/engines/slurm/SlurmReconciler.h"

namespace ty::server {

/// Runs each attempt as one batch job.
class SlurmEngine : public RemoteEngine {
public:
    explicit SlurmEngine(const EngineSetup& setup);

    QString homeOf(const Account& /*account*/) const override { return status().home; }
    JobSpec localized(const JobSpec& spec, const Account& account) const override;
    QList<FieldError> validate(const JobSpec& spec, const Member& member, const Account& account) const override;
    Call<> checkPaths(const JobSpec& spec) const override;
    QString warning(const JobSpec& spec) const override;
    QString preview(const JobSpec& spec) const override;

    qsizetype openSlots() const override { return m_reconciler.takesJob() ? 1 : 0; }
    QString handleOf(const Job& job) const override;

    std::shared_ptr<const Account> files(const Job& /*job*/) const override { return m_connection.account(); }
    Call<> refresh() override { return m_queue.refresh(); }
    QStringList nodesIn(const QString& node) const override { return slurm::expandHosts(node); }
    RemoteQueue* queue() override { return &m_queue; }

private:
    QStringList approachTo(const Job& job, const QString& task) const override;

    SlurmConnection& m_connection;
    SlurmQueue m_queue;
    SlurmReconciler m_reconciler;
};

} // namespace ty::server
