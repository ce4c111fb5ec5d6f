#pragma once

#include "app/server/engines/ClusterConnection.h"
#include "app/server/host/JobFiles.h"
#include "models/domain/access/Member.h"

namespace ty::server {

/// All that admitting, planning and entering a job must know of the kind of its cluster.
class ClusterKind {
public:
    virtual ~ClusterKind() = default;
    static std::unique_ptr<const ClusterKind> of(const ClusterConnection& connection);

    /// Gives a resolved spec's paths the meaning that they have there. `account` is the member's on the server.
    virtual JobSpec settled(const JobSpec& spec, const Account& account) const = 0;
    /// Why the cluster can never run this spec for this member, as far as that is known without asking it.
    virtual QList<FieldError> faults(const JobSpec& spec, const Member& member) const = 0;
    virtual QString warning(const JobSpec&) const { return {}; }
    /// What the cluster would be sent, for a person to read.
    virtual QString preview(const JobSpec& spec) const = 0;
    /// Whether a job's paths can be looked at before it runs.
    virtual bool showsPaths() const = 0;

    /// The arguments with which the local account's runner becomes one beside this running task.
    virtual QStringList approachTo(const Job& job, const QString& task) const = 0;
    /// Through which the job's files are read. The site must be connected.
    virtual std::shared_ptr<const Account> filesOf(const Job& job, const JobFiles& files) const = 0;
};

/// For an item whose access is a cluster's.
ClusterConnection* makeConnection(const LibraryItem& cluster, const Account& local, const QString& runnerProgram,
                                  QObject* parent);

/// For where a job runs without Kubernetes.
QList<FieldError> refuseVolumes(const JobSpec& spec);

} // namespace ty::server
