#pragma once

#include "app/server/engines/remote/ClusterAccount.h"
#include "models/domain/library/LibraryItem.h"

#include <QObject>

namespace ty::server {

/// A cluster as one local account reaches it: the connection, and what is known through that.
class ClusterConnection : public QObject {
    Q_OBJECT

public:
    /// Connects anew, if it was connected and the way there has changed.
    virtual void configure(const LibraryItem& cluster) = 0;
    /// For a cluster that has been deleted. One of the same name may follow.
    virtual void close() = 0;

    const ClusterStatus& status() const { return m_status; }
    const Account& local() const { return m_local; }
    /// Whether the paths of the server's computer hold there too.
    virtual bool sharesDisk() const { return false; }
    /// The way to the cluster's disk. Null if that cannot be reached, or there is none.
    virtual std::shared_ptr<const ClusterAccount> account() const = 0;
    /// Why it cannot be used at the moment, at the field `cluster`.
    Error whyAway() const;

    /// Connects, unless that has been tried. Later tries follow by themselves, where they can do no harm.
    virtual void wake() = 0;
    /// Goes through all steps, now.
    virtual void test() = 0;
    virtual Result<> answer(const PromptAnswer& answer);
    /// Calls back as soon as nothing is under way that needs no person, unless `owner` is gone by then.
    void whenSettled(QObject* owner, const std::function<void()>& settled);

signals:
    void changed();

protected:
    ClusterConnection(const ClusterStatus& status, const Account& local, QObject* parent)
        : QObject(parent), m_status(status), m_local(local)
    {
    }

    ClusterStatus m_status;
    bool m_isChecking = false;

private:
    const Account& m_local;
};

/// Connects to the sites, and calls back once each has its files or has failed, unless `owner` is gone by then.
void afterConnecting(const QList<ClusterConnection*>& engines, QObject* owner, const std::function<void()>& done);

/// A step of Test, with its title.
ClusterStep stepNamed(const QString& name, bool ok, const QString& message);

} // namespace ty::server
