#pragma once

#include "app/server/engines/kubernetes/Kubectl.h"
#include "models/domain/cluster/KubernetesOptions.h"

#include <QDeadlineTimer>

// The ways to the files of a job in pods. Each is an Account, so what reads them is the same as for Slurm.
namespace ty::server::kube {

/// Copies the runner into a container that has a shell. It blocks.
CommandResult placeRunner(const Kubectl& kubectl, const QString& pod, const QString& container, const QString& program);

/// The cluster's volume, through a helper pod that is started when it is needed.
class VolumeAccount : public ClusterAccount {
public:
    VolumeAccount(const Kubectl& kubectl, const ClusterStatus& cluster, const ClusterAccess& access,
                  const KubernetesOptions& options, const QString& runnerProgram);

    run::Reply ask(const run::Request& request) const override;
    Error unreachableError() const override;

private:
    bool ensureHelper() const;
    /// Gives the error if the helper pod does not come to run.
    std::optional<QString> startHelper() const;

    Kubectl m_kubectl;
    QString m_name;
    QJsonObject m_helper;
    QString m_runnerProgram;
    mutable std::mutex m_mutex;
    mutable QDeadlineTimer m_trusted{0}; ///< Until then the helper is taken to run, or its error to last.
    mutable std::optional<QString> m_error;
    mutable bool m_wasStarted = false;
};

/// What a pod's sidecar has left in its output. Null if there is nothing. It can only be read, by offset.
std::shared_ptr<const Account> finalDumpIn(const QString& output);

} // namespace ty::server::kube
