#pragma once

#include "app/server/engines/slurm/Replies.h"
#include "app/server/engines/slurm/SshLink.h"
#include "app/server/engines/slurm/Survey.h"

#include <QPointer>
#include <QTimer>

namespace ty::server {

/// A cluster as one local account reaches it: the connection, and what is known through that.
class Site : public QObject {
    Q_OBJECT

public:
    Site(const QString& cluster, const Account& local, const QString& runnerProgram, QObject* parent);

    /// Connects anew, if it was connected and the way there has changed.
    void configure(const ClusterAccess& access, const SlurmOptions& defaults);

    /// For a cluster that has been deleted. One of the same name may follow.
    void close();

    /// Whether Slurm's commands are on the server's own computer.
    bool sharesDisk() const { return m_order.access.ssh.isEmpty(); }
    const ClusterStatus& status() const { return m_status; }
    const Account& local() const { return *m_order.local; }
    const SlurmOptions& defaults() const { return m_order.defaults; }
    Duration pollInterval() const { return m_order.access.pollInterval.value_or(defaultPollInterval); }
    /// Null unless the cluster's files can be reached.
    std::shared_ptr<const ClusterAccount> account() const { return m_status.hasFiles() ? m_account : nullptr; }
    /// Why it cannot be used at the moment, at the field `cluster`.
    Error whyAway() const;

    /// Connects, unless that has been tried. Later tries follow by themselves, where they can do no harm.
    void wake();
    /// Goes through all steps, now. A connection that works is kept, so that nobody is asked for a code again.
    void test();
    Result<> answer(const PromptAnswer& answer);
    /// Calls back as soon as nothing is under way that needs no person, unless `owner` is gone by then.
    void whenSettled(QObject* owner, const std::function<void()>& settled);

    /// Takes the outcome of a query to Slurm's controller as news about the cluster.
    void noteQuery(const CommandResult& result);
    void noteInventory(const slurm::Inventory& inventory);

signals:
    void changed();

private:
    void dial();
    void startSurvey();
    void take(const Survey& found);
    void drop(const QString& message, bool needsPerson);
    void retryLater();
    void enter(ClusterState state, const QString& message = {});
    bool isBusy() const { return m_status.state == ClusterState::Connecting || m_isSurveying; }

    SurveyOrder m_order;
    ClusterStatus m_status;
    std::shared_ptr<const ClusterAccount> m_account;
    QPointer<SshLink> m_link;
    std::unique_ptr<QObject> m_try; ///< Owns what is under way, which is forgotten with it.
    QTimer m_retry;
    QTimer m_promptLimit;
    int m_failures = 0;
    bool m_isAwake = false;
    bool m_isSurveying = false;
    bool m_wasAsked = false; ///< For a secret, on this connection.
};

} // namespace ty::server
