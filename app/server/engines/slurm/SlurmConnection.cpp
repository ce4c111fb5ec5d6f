#include "app/server/engines/slurm/SlurmConnection.h"

#include "app/server/engines/slurm/SlurmReasons.h"
#include "models/core/Background.h"
#include "models/core/Text.h"

namespace ty::server {

SlurmConnection::SlurmConnection(const QString& cluster, const Account& local, const QString& runnerProgram)
    : ClusterConnection({cluster}, local), m_order{.cluster = cluster, .local = &local, .runnerProgram = runnerProgram}
{
    m_retry.setSingleShot(true);
    connect(&m_retry, &QTimer::timeout, this, [this] {
        if (m_link || m_order.access.ssh.isEmpty())
            startHealthCheck();
        else
            dial();
    });
    m_promptLimit.setSingleShot(true);
    m_promptLimit.setInterval(2min); // By then sshd has given up too.
    connect(&m_promptLimit, &QTimer::timeout, this, [this] { drop(Tr::tr("Nobody answered ssh's question."), true); });
}

void SlurmConnection::configure(const LibraryItem& cluster)
{
    const ClusterAccess& access = cluster.access;
    const SlurmOptions defaults = cluster.spec.slurmOptions();
    const ClusterAccess before = std::exchange(m_order.access, access);
    const bool hasNewSetup = std::exchange(m_order.defaults, defaults).setup != defaults.setup;
    if (before.ssh != access.ssh || !before.isSlurm()) {
        m_order.gateway = gatewayOf(local(), access.ssh);
        m_status = {m_status.cluster};
        if (m_isAwake)
            dial();
    } else if ((before.workFolder != access.workFolder || hasNewSetup) && m_isAwake
               && (!m_order.gateway.socket.empty() || access.ssh.isEmpty())) {
        enter(ClusterState::Connecting);
        startHealthCheck();
    }
}

void SlurmConnection::close()
{
    m_order.access = {};
    if (std::exchange(m_isAwake, false))
        drop(Tr::tr("The cluster has been deleted."), true);
}

void SlurmConnection::wake()
{
    if (!std::exchange(m_isAwake, true))
        dial();
}

void SlurmConnection::test()
{
    m_isAwake = true;
    m_failures = 0;
    m_order.triesSubmission = true;
    if (m_status.state == ClusterState::Asking)
        return;
    if (!m_status.hasFiles())
        enter(ClusterState::Connecting);
    if (!m_order.gateway.socket.empty())
        startHealthCheck();
    else if (!m_link)
        dial();
}

Result<> SlurmConnection::answer(const PromptAnswer& answer)
{
    if (!m_status.prompt || m_status.prompt->id != answer.id)
        return Error{ErrorCode::Conflict, Tr::tr("ssh no longer waits for this answer.")};
    if (!answer.answer) {
        drop(Tr::tr("The sign-in was given up."), true);
        return {};
    }
    if (answer.answer->contains('\n') || answer.answer->size() > 1000)
        return Error::at({{"answer", Tr::tr("ssh takes one line of up to 1000 characters.")}});
    m_link->answer(*answer.answer);
    enter(ClusterState::Connecting);
    return {};
}

void SlurmConnection::noteQuery(const CommandResult& result)
{
    if (!m_status.hasFiles() || m_isChecking)
        return;
    if (!result.wasReached) {
        enter(ClusterState::Unreachable, result.errors);
        retryLater();
    } else if (!result.isSuccess()) {
        enter(ClusterState::Degraded, slurm::controllerSilence(result.errors));
    } else if (m_status.steps.last().name == "nodes" && !m_status.steps.last().ok
               && m_status.state == ClusterState::Degraded) {
        startHealthCheck(); // The last check ended early, since the controller did not answer.
    } else {
        m_status.seenAt = now();
        if (m_status.state != ClusterState::Ready)
            enter(ClusterState::Ready);
    }
}

void SlurmConnection::noteInventory(const slurm::Inventory& inventory)
{
    const bool hasNewPartitions = std::exchange(m_status.partitions, inventory.partitions) != inventory.partitions;
    if (std::exchange(m_status.nodes, inventory.nodes) != inventory.nodes || hasNewPartitions)
        emit changed();
}

void SlurmConnection::dial()
{
    delete m_link;
    m_healthCheck.abandon();
    m_isChecking = false;
    m_wasAsked = false;
    m_retry.stop();
    m_order.gateway = gatewayOf(local(), m_order.access.ssh);
    if (m_status.state != ClusterState::Unreachable) // An automatic retry does not show as Connecting.
        enter(ClusterState::Connecting);
    if (m_order.access.ssh.isEmpty()) {
        startHealthCheck();
        return;
    }
    if (m_order.gateway.ssh.empty()) {
        drop(local().error().value_or(Tr::tr("ssh is not installed on the server's computer.")), true);
        return;
    }
    m_link = new SshLink(local(), m_order.gateway, this);
    connect(m_link, &SshLink::asked, this, [this](const ClusterPrompt& prompt) {
        m_wasAsked |= !prompt.confirms;
        m_status.state = ClusterState::Asking;
        m_status.message.clear();
        m_status.prompt = prompt;
        m_promptLimit.start();
        emit changed();
    });
    connect(m_link, &SshLink::opened, this, [this](const QString& socket) {
        m_order.gateway.socket = socket.toStdString();
        m_order.gateway.mayDial = !m_wasAsked;
        startHealthCheck();
    });
    connect(m_link, &SshLink::closed, this, [this](const QString& errors) {
        logCommand(m_status.cluster, {"ssh", m_order.access.ssh}, {.code = 255, .errors = errors});
        const SshFailure failure = explainSshFailure(m_order.access.ssh, errors);
        drop(failure.message, failure.needsPerson || m_wasAsked);
    });
}

void SlurmConnection::startHealthCheck()
{
    m_retry.stop();
    m_isChecking = true;
    const auto check = [order = m_order] { return checkHealth(order); };
    inBackground(check).then(m_healthCheck.next(), [this](const HealthCheck& found) { take(found); });
}

void SlurmConnection::take(const HealthCheck& found)
{
    m_isChecking = false;
    m_order.triesSubmission = false;
    const ClusterStatus before = std::exchange(m_status, found.status);
    m_account = found.account;
    if (m_status.state == ClusterState::Ready) {
        m_failures = 0;
    } else {
        m_status.seenAt = before.seenAt;
        m_status.partitions = before.partitions;
        m_status.nodes = before.nodes;
    }
    if (m_status.state == ClusterState::Unreachable) {
        // A connection through which nothing can be run is of no use, but one that took a code is worth keeping.
        if (!m_wasAsked) {
            delete m_link;
            m_order.gateway.socket.clear();
        }
        retryLater();
    }
    emit changed();
}

void SlurmConnection::drop(const QString& message, bool needsPerson)
{
    if (m_link) {
        m_link->disconnect(this);
        std::exchange(m_link, nullptr)->deleteLater();
    }
    m_healthCheck.abandon();
    m_isChecking = false;
    m_account.reset();
    m_order.gateway.socket.clear();
    m_status.steps = {stepNamed("connection", false, message)};
    m_retry.stop();
    if (!needsPerson)
        retryLater();
    enter(needsPerson ? ClusterState::Disconnected : ClusterState::Unreachable, message);
}

void SlurmConnection::retryLater()
{
    m_retry.start(std::min<Duration>(pollInterval() * (1 << std::min(m_failures++, 6)),
                                     std::max<Duration>(12 * pollInterval(), 10s)));
}

void SlurmConnection::enter(ClusterState state, const QString& message)
{
    m_promptLimit.stop();
    m_status.prompt.reset();
    m_status.state = state;
    m_status.message = message;
    emit changed();
}

} // namespace ty::server
