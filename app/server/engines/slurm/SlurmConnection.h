#pragma once

#include "app/server/engines/remote/SshLink.h"
#include "app/server/engines/slurm/HealthCheck.h"
#include "app/server/engines/slurm/Replies.h"

#include <QPointer>
#include <QTimer>

namespace ty::server {

/// One account on a Slurm cluster, with one multiplexed ssh connection.
class SlurmConnection : public ClusterConnection {
    Q_OBJECT

public:
    SlurmConnection(const QString& cluster, const Account& local, const QString& runnerProgram);

    void configure(const LibraryItem& cluster) override;
    void close() override;

    bool sharesDisk() const override { return m_order.access.ssh.isEmpty(); }
    std::shared_ptr<const ClusterAccount> account() const override { return m_status.hasFiles() ? m_account : nullptr; }
    const SlurmOptions& defaults() const { return m_order.defaults; }
    Duration pollInterval() const { return m_order.access.pollInterval.value_or(defaultPollInterval); }

    void wake() override;
    /// A connection that works is kept, so that nobody is asked for a code again.
    void test() override;
    Result<> answer(const PromptAnswer& answer) override;

    /// Takes the outcome of a query to Slurm's controller as news about the cluster.
    void noteQuery(const CommandResult& result);
    void noteInventory(const slurm::Inventory& inventory);

private:
    void dial();
    void startHealthCheck();
    void take(const HealthCheck& found);
    void drop(const QString& message, bool needsPerson);
    void retryLater();
    void enter(ClusterState state, const QString& message = {});

    HealthCheckOrder m_order;
    std::shared_ptr<const ClusterAccount> m_account;
    QPointer<SshLink> m_link;
    LatestCall m_healthCheck;
    QTimer m_retry;
    QTimer m_promptLimit;
    int m_failures = 0;
    bool m_isAwake = false;
    bool m_wasAsked = false; ///< Whether ssh has asked for a secret on this connection.
};

} // namespace ty::server
