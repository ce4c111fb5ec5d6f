#pragma once

#include "app/common/protocol/Cluster.h"
#include "app/server/host/Account.h"
#include "app/server/host/AccountAgentPool.h"
#include "models/domain/cluster/Cluster.h"

#include <QSemaphore>

namespace ty::server {

struct CommandResult {
    int code = -1;
    QString output;
    QString errors;
    bool wasReached = false;

    bool isSuccess() const { return wasReached && code == 0; }
};

/// An account on a cluster's login host or in a pod, through the runner there. It has no descriptors to give, so open()
/// and what builds on it always fail. Every call crosses a network, so the main thread must not make one.
class ClusterAccount : public Account {
public:
    /// `local` is whose ssh or kubectl is used. `runner` is the path on the cluster.
    ClusterAccount(const Account& local, const QStringList& approach, const ClusterStatus& cluster,
                   const QString& runner);

    const QString& cluster() const { return m_cluster; }
    const QString& runner() const { return m_runner; }
    /// The arguments with which the local account's runner becomes the one on the login host.
    const QStringList& approach() const { return m_approach; }

    /// A task gets its batch job's variables instead, and looks for its programs on its node.
    QList<Variable> loginVariables() const override { return {}; }
    QString findProgram(const QString& name) const override { return name; }
    bool isMembers() const override { return true; }
    QString place() const override { return m_cluster; }
    std::optional<QString> error() const override;
    virtual Error unreachableError() const;

    /// In the environment of a login shell. Slurm's commands give times as seconds since 1970.
    CommandResult execute(const QStringList& command, Duration limit = std::chrono::seconds(60),
                          const QString& input = {}) const;

    run::Reply ask(const run::Request& request) const override;

    mutable std::mutex reorderMutex;

private:
    QString m_cluster;
    QString m_runner;
    QStringList m_approach;
    mutable AccountAgentPool m_agents;
    mutable QSemaphore m_sessions{4}; ///< sshd allows 10 on a connection, and terminals and viewers need some.
};

/// `command` names the program and its first arguments. A failure is a warning, and a success only shows when
/// debugging.
void logCommand(const QString& place, const QStringList& command, const CommandResult& result);

/// Starts the local account's runner, and waits for it. After `limit` it is killed, and `silence` is the error.
CommandResult runToEnd(const Account& local, const QStringList& arguments, const QByteArray& input, Duration limit,
                       const QString& silence);

} // namespace ty::server
