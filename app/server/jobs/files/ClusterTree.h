#pragma once

#include "app/server/jobs/files/JobTree.h"

namespace ty::server {

/// The JobTree of a job on a cluster. Nothing is copied until it is asked for. Every call blocks.
class ClusterTree {
public:
    /// A folder that the job runs in is no part of it, so only its owner sees that.
    ClusterTree(const Job& job, const Account& account, bool isOwner);

    Result<QList<FileEntry>> list(const QString& path, bool recursive, const Cancelled& cancelled) const;
    /// A regular file, with its real path on the cluster.
    Result<FileEntry> find(const QString& path) const;

private:
    Result<QList<FileEntry>> describe(const QString& path, qint64 most) const;

    const Account& m_account;
    QMap<QString, QString> m_roots; ///< Those that exist, as real paths.
    bool m_isCutOff = false;
};

} // namespace ty::server
