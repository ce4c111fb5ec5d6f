#pragma once

#include "app/server/engines/ClusterKind.h"
#include "app/server/engines/slurm/BatchScript.h"
#include "app/server/engines/slurm/SlurmConnection.h"

namespace ty::server {

class SlurmEngine : public ClusterKind {
public:
    explicit SlurmEngine(const SlurmConnection& connection) : m_connection(connection) {}

    JobSpec settled(const JobSpec& spec, const Account& account) const override;
    QList<FieldError> faults(const JobSpec& spec, const Member& member) const override;
    QString warning(const JobSpec& spec) const override;
    QString preview(const JobSpec& spec) const override;
    bool showsPaths() const override { return true; }
    QStringList approachTo(const Job& job, const QString& task) const override;
    std::shared_ptr<const Account> filesOf(const Job& job, const JobFiles& files) const override;

private:
    const SlurmConnection& m_connection;
};

QString batchFolderOf(const Job& job);

/// What the job's current attempt asks of Slurm, or why the cluster can never run it. The site must have its files.
Result<slurm::Batch> batchFor(const Job& job, const SlurmConnection& connection);

} // namespace ty::server
