#pragma once

#include "tests/support/Conda.h"

namespace ty::test {

/// A laptop with a kubeconfig for the cluster of tests/support/scripts/kubernetes_cluster.sh. When it goes, so do the
/// namespace's jobs and quotas.
class Lab : public Yard {
public:
    static constexpr const char* withVolume = "volume: work\nworkFolder: /run/cluster/work\nhelperImage: 'box:1'";
    static constexpr const char* withoutVolume = "volume: none";
    /// What a job needs on such a cluster.
    static QString exportsTo(const QString& to)
    {
        return QString(
                   "outputs: [{name: checkpoints, to: %1}, {name: output, to: %1}, {name: work, from: ., to: %1}]\n")
            .arg(to);
    }
    static constexpr const char* venue = "cluster: k8s\nenvironment: {image: 'box:1'}\n";

    /// The library has the cluster `k8s`, with these further keys, unless they are null.
    explicit Lab(const char* keys = "");
    ~Lab();

    static QString path(const QString& name) { return "/run/cluster/" + name; }
    void addCluster(const QString& name, const QString& context, const QString& more = {});

    /// In the image box:1, unless `more` has an environment.
    Job start(const QString& command, const QString& more = {});
    /// A job that has begun to wait for release().
    Job startWaiting(const QString& more = {}, const QString& then = "true");
    void release(const Job& job, const QString& task = "worker-0") const;
    Reason waitForReason(const Job& job, ReasonCode code);
    QString history(const Job& job);

    /// As the cluster's admin. Gives the output, and throws if it fails.
    QString kubectl(const QString& arguments) const { return shell(*this, "kubectl --context admin " + arguments); }
    QString podOf(const Job& job, const QString& task = "worker-0") const;
    /// The names of all that is there of the job.
    QString objectsOf(const Job& job) const;
};

} // namespace ty::test
