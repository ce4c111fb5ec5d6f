#pragma once

#include "tests/support/Conda.h"

namespace ty::test {

/// A laptop that can reach the cluster of tests/support/scripts/slurm_cluster.sh. Its ssh config has a host for each of
/// the cluster's accounts. When it goes, so do all of Slurm's jobs, and the accounts' files.
class Hpc : public Yard {
public:
    static constexpr const char* noCluster = "";

    /// Unless `account` is noCluster, the library has the cluster `hpc`, signed in as that.
    explicit Hpc(const QString& account = "member");
    ~Hpc();

    static QString path(const QString& name) { return "/run/cluster/" + name; }
    static QByteArray sshConfig(const QString& key, const QString& knownHosts);
    static QByteArray knownHost() { return "login " + readFile(path("host_key.pub")); }

    /// `more` is further keys of the item.
    void addCluster(const QString& name, const QString& host, const QString& more = {});
    ClusterStatus status(const QString& cluster = "hpc") { return must(api().clusterStatus(cluster).wait()); }

    Job start(const QString& command, const QString& more = {})
    {
        return Yard::start(command, "cluster: hpc\n" + more);
    }
    /// A job that has begun to wait for releaseFar().
    Job startWaiting(const QString& more = {}, const QString& then = "true");

    QString slurmIdOf(const Job& job);

    /// A shell script on the login host, in the account's home. Gives its output, and throws if it fails.
    QString as(const QString& account, const QString& script) const;
    QString asRoot(const QString& script) const { return shell(*this, script); }
    /// Puts a script in the place of one of Slurm's commands, for `member`.
    static void wrap(const QString& command, const QByteArray& script);

    /// The process of this pid file, and with `withChildren` all that it has started.
    static void signal(const QString& pidFile, int number, bool withChildren = false);
    /// "sshd", "controller" or "node 3"
    void restart(const QString& part) const;
};

inline constexpr const char* wholeV100Node = "compute: {gpus: 2, gpuType: v100}\n";

} // namespace ty::test
