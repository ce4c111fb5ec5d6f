#pragma once

#include "app/common/protocol/Cluster.h"
#include "app/server/engines/remote/ClusterAccount.h"
#include "app/server/host/Account.h"
#include "models/domain/cluster/Cluster.h"

#include <QObject>

namespace ty::server {

/// With no socket yet. The account's own ssh is used, with its configuration, its agent and its Kerberos ticket.
run::Gateway gatewayOf(const Account& local, const QString& host);

/// Why ssh has ended.
struct SshFailure {
    QString message;
    bool needsPerson = false; ///< Another try would fail too, and many sites block an account that keeps trying.
};
SshFailure explainSshFailure(const QString& host, const QString& errors);

/// The names in `~/.ssh/config` and the files that it includes, without those that are patterns.
QStringList sshHostsOf(const Account& local);

/// The one connection to a login host, which everything else shares. It lasts as long as this.
class SshLink : public QObject {
    Q_OBJECT

public:
    SshLink(const Account& local, const run::Gateway& gateway, QObject* parent);
    ~SshLink() override;

    void answer(const QString& text);

signals:
    void opened(const QString& socket);
    void asked(const ty::ClusterPrompt& prompt);
    void closed(const QString& errors);

private:
    void read();

    const Account& m_local;
    QProcess* m_process;
    std::string m_received;
    QString m_errors;
};

/// The arguments with which the local account's runner becomes `program` on a login host.
QStringList approachThrough(const run::Gateway& gateway, const QString& program);

/// Runs a shell script on a login host that may have no runner yet, and waits for it.
CommandResult runThrough(const Account& local, const run::Gateway& gateway, const QString& script,
                         const QStringList& arguments = {}, const QByteArray& input = {});

} // namespace ty::server
