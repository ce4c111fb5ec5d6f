#pragma once

#include "app/server/engines/remote/ClusterAccount.h"
#include "models/core/Async.h"
#include "models/domain/library/LibraryItem.h"

namespace ty::server {

/// A cluster as one local account reaches it: the connection, and what is known through that. This base class is the
/// connection to the server's own computer, which is always ready.
class ClusterConnection : public QObject {
    Q_OBJECT

public:
    ClusterConnection(const ClusterStatus& status, const Account& local) : m_status(status), m_local(local) {}

    /// Reconnects if the connection is in use and the cluster's settings have changed.
    virtual void configure(const LibraryItem& /*cluster*/) {}
    /// For a cluster that has been deleted. Another of the same name may follow.
    virtual void close() {}
    /// Connects, unless that has been tried. Later tries follow by themselves, where they can do no harm.
    virtual void wake() {}
    /// Goes through all steps of the health check, now.
    virtual void test() {}
    virtual Result<> answer(const PromptAnswer& answer);

    const ClusterStatus& status() const { return m_status; }
    const Account& local() const { return m_local; }
    /// Whether the paths of the server's computer hold there too.
    virtual bool sharesDisk() const { return !capabilitiesOf(m_status.engine).isRemote; }
    /// The way to the cluster's disk. Null if that cannot be reached, or there is none.
    virtual std::shared_ptr<const ClusterAccount> account() const { return nullptr; }
    /// Whether the cluster cannot be used, and is not just being connected to.
    bool isAway() const { return m_status.state != ClusterState::Ready && m_status.state != ClusterState::Connecting; }
    /// Why the cluster cannot be used at the moment, at the field `cluster`.
    Error whyAway() const;

    /// Answers once connecting and the health check have ended, or wait for a person.
    Deferred<bool> settled() const;
    /// Connects if need be, and answers once the cluster's files can be reached or that has failed.
    Call<> connected();

signals:
    void changed();

protected:
    ClusterStatus m_status;
    bool m_isChecking = false;

private:
    const Account& m_local;
};

/// A step of the health check, with its title.
ClusterStep stepNamed(const QString& name, bool ok, const QString& message);

} // namespace ty::server
