#pragma once

#include "app/server/engines/ClusterKind.h"
#include "app/server/engines/kubernetes/KubeConnection.h"

namespace ty::server {

class KubernetesEngine : public ClusterKind {
public:
    explicit KubernetesEngine(const KubeConnection& connection) : m_connection(connection) {}

    JobSpec settled(const JobSpec& spec, const Account& account) const override;
    QList<FieldError> faults(const JobSpec& spec, const Member& member) const override;
    /// Without a volume, what a job does not export goes with its pod.
    QList<FieldError> whyResultsWouldBeLost(const JobSpec& spec) const;
    QString preview(const JobSpec& spec) const override;
    bool showsPaths() const override { return false; }
    QStringList approachTo(const Job& job, const QString& task) const override;
    std::shared_ptr<const Account> filesOf(const Job& job, const JobFiles& files) const override;

private:
    const KubeConnection& m_connection;
};

/// The output from which a later attempt can take the checkpoints. Null if there is none.
const Output* checkpointExportOf(const JobSpec& spec);

} // namespace ty::server
