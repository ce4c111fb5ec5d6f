#pragma once

#include "app/server/engines/ClusterConnection.h"
#include "app/server/engines/kubernetes/Manifests.h"
#include "app/server/engines/kubernetes/ObjectWatch.h"
#include "app/server/engines/kubernetes/PodStatus.h"
#include "app/server/engines/remote/SharedRefresh.h"

namespace ty::server {

/// A namespace as one local account's kubectl reaches it, and Trainyard's objects there.
class KubeConnection : public ClusterConnection {
    Q_OBJECT

public:
    KubeConnection(const QString& cluster, const Account& local, QString runnerProgram);

    void configure(const LibraryItem& cluster) override;
    void close() override;
    std::shared_ptr<const ClusterAccount> account() const override
    {
        return m_status.hasFiles() ? m_found.volume : nullptr;
    }
    void wake() override;
    void test() override;

    /// Its `volume` is the claim that pods get, and is empty without one.
    ClusterAccess access() const;
    /// Without a volume, what a job does not export goes with its pod.
    QList<FieldError> whyResultsWouldBeLost(const JobSpec& spec) const;
    /// Null for a job that has run without a volume, also if there is one now.
    std::shared_ptr<const ClusterAccount> volumeOf(const Job& job) const;
    const kube::Kubectl& kubectl() const { return m_kubectl; }
    const QString& runnerProgram() const { return m_runnerProgram; }
    /// The launch of the job's current attempt, without its secrets.
    kube::PodLaunch launchOf(const Job& job) const;

    /// Nothing is watched while there are no jobs.
    void setWatching(bool isWatching);
    /// Whether the pods, Jobs and events below are up to date.
    bool isCurrent() const;
    /// A pod that has gone is remembered until its launch is forgotten.
    kube::Pod podOf(const QString& launch, const QString& task) const;
    /// Empty if there is none.
    QJsonObject jobOf(const QString& launch, const QString& task) const;
    /// Of its Job and its pod, oldest first.
    QList<kube::PodEvent> eventsOf(const QString& launch, const QString& task) const;
    /// Null unless the pod's sidecar runs.
    std::shared_ptr<const ClusterAccount> accountIn(const kube::Pod& pod) const;
    void forget(const QString& launch);

    /// Answers once the status has the nodes as they are now.
    Call<> refreshNodes();

signals:
    void objectsChanged();

private:
    /// What a health check finds beside the status.
    struct Discovery {
        QString claim;
        std::shared_ptr<const ClusterAccount> volume;
        QString whyNoVolume; ///< And what to do about it.
        QString gpuRuntimeClass;
    };

    void startHealthCheck(bool triesVolume);
    void take(const ClusterStatus& status, const Discovery& found);
    void loseTouch(const QString& message);
    void arrangeWatches();
    void indexPods();
    Async<Result<>> fetchNodes(Owner owner);

    QString m_runnerProgram;
    ClusterAccess m_access;
    KubernetesOptions m_defaults;
    kube::Kubectl m_kubectl;
    Discovery m_found;
    LatestCall m_healthCheck;
    QTimer m_retry;
    int m_failures = 0;
    bool m_isAwake = false;
    bool m_isWatching = false;

    kube::ObjectWatch* m_podWatch = nullptr;
    kube::ObjectWatch* m_jobWatch = nullptr;
    kube::ObjectWatch* m_eventWatch = nullptr;
    QHash<QString, kube::Pod> m_pods;                                         ///< By the name of their Job.
    mutable QHash<QString, std::shared_ptr<const ClusterAccount>> m_accounts; ///< By pod.

    SharedRefresh m_nodesRefresh;
};

} // namespace ty::server
