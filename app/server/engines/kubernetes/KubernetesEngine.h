#pragma once

#include "app/server/engines/kubernetes/PodReconciler.h"
#include "app/server/engines/remote/RemoteEngine.h"

namespace ty::server {

/// Runs each task of an attempt in a pod.
class KubernetesEngine : public RemoteEngine {
public:
    explicit KubernetesEngine(const EngineSetup& setup);

    JobSpec localized(const JobSpec& spec, const Account& account) const override;
    QList<FieldError> validate(const JobSpec& spec, const Member& member, const Account& account) const override;
    QString preview(const JobSpec& spec) const override;

    qsizetype openSlots() const override;
    Assignment assign(const Job& job) const override;
    QString handleOf(const Job& job) const override { return job.current().schedulerId; }

    std::shared_ptr<const Account> files(const Job& job) const override;
    Call<> refresh() override { return m_connection.refreshNodes(); }

private:
    QStringList approachTo(const Job& job, const QString& task) const override;

    KubeConnection& m_connection;
    PodReconciler m_reconciler;
};

} // namespace ty::server
