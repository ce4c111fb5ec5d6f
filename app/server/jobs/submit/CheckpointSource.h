#pragma once

#include "app/server/host/Account.h"
#include "models/core/Background.h"
#include "models/domain/job/Job.h"

namespace ty::server {

/// The checkpoint of another job that a new one is to start from. All of this blocks.
class CheckpointSource {
public:
    /// `home` is the job's folder. Without a `name`, it is the one that the job itself would resume from.
    static Result<CheckpointSource> find(const Job& job, const QString& home, std::shared_ptr<const Account> account,
                                         const QString& name);

    QString path() const { return QString::fromStdString(m_checkpoint.path); }
    /// Copies it into another account's storage, unless it is there already. Gives its path there.
    Result<QString> copyTo(const Account& target, const Cancelled& cancelled) const;

private:
    Result<> copyFile(const std::string& file, const Account& target, const QString& to,
                      const Cancelled& cancelled) const;

    std::shared_ptr<const Account> m_account;
    run::FoundCheckpoint m_checkpoint;
    QString m_place; ///< Where its copy lies in a storage. That ends as its path does in the job's folder.
};

} // namespace ty::server
