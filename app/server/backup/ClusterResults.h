#pragma once

#include "app/server/engines/remote/ClusterAccount.h"
#include "models/core/Background.h"
#include "models/domain/job/Job.h"

namespace ty::server {

/// The outputs, checkpoints and results of one job on a cluster, on their way into a backup. It blocks.
class ClusterResults {
public:
    ClusterResults(Job job, std::shared_ptr<const Account> account)
        : m_job(std::move(job)), m_account(std::move(account))
    {
    }

    const Job& job() const { return m_job; }
    qint64 bytes() const;
    /// Copies them with their modes, times and links into the new folder `target`, and gives what could not be read.
    /// Copies of `secretFiles` are left out.
    /// Nothing that the cluster says can make the copy leave that folder. Gives nothing if the cluster stops answering,
    /// and throws std::system_error if the copy cannot be written.
    std::optional<QStringList> copyTo(const QString& target, const run::SecretFileContents& secretFiles,
                                      const std::function<void(qint64 bytes)>& copied,
                                      const Cancelled& cancelled) const;

private:
    Job m_job;
    std::shared_ptr<const Account> m_account;
};

} // namespace ty::server
