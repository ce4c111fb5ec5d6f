#include "app/server/engines/ClusterConnection.h"

#include "models/core/Text.h"

namespace ty::server {

Error ClusterConnection::whyAway() const
{
    const QString cause =
        m_status.state == ClusterState::Asking ? Tr::tr("ssh waits for an answer.") : m_status.message;
    const bool needsPerson = m_status.state == ClusterState::Asking || m_status.state == ClusterState::Disconnected;
    QStringList sentences{
        m_status.state == ClusterState::Degraded ? QString() : Tr::tr("%1 is not connected.").arg(m_status.cluster),
        cause};
    if (needsPerson)
        sentences << Tr::tr("Test it on the Clusters page, or run: trainctl cluster test %1").arg(m_status.cluster);
    return Error::at({{"cluster", sentences.join(' ').simplified()}}, ErrorCode::Unreachable);
}

Result<> ClusterConnection::answer(const PromptAnswer&)
{
    return Error{ErrorCode::Conflict, Tr::tr("Nothing waits for an answer.")};
}

Deferred<bool> ClusterConnection::settled() const
{
    return until(this, &ClusterConnection::changed,
                 [this] { return m_status.state != ClusterState::Connecting && !m_isChecking; });
}

Call<> ClusterConnection::connected()
{
    wake();
    if (m_status.hasFiles())
        return Call<>::of({});
    return Call<>([this](QObject* owner, const Call<>::Done& done) {
        settled().then(owner, [this, done](bool) { done(m_status.hasFiles() ? Result<>() : whyAway()); });
    });
}

ClusterStep stepNamed(const QString& name, bool ok, const QString& message)
{
    const QHash<QString, QString> titles{{"connection", Tr::tr("Connection")},
                                         {"architecture", Tr::tr("Processor")},
                                         {"workFolder", Tr::tr("Work folder")},
                                         {"runner", Tr::tr("Runner")},
                                         {"slurm", Tr::tr("Slurm's commands")},
                                         {"nodes", Tr::tr("Nodes")},
                                         {"submission", Tr::tr("Submission")},
                                         {"kubeconfig", Tr::tr("kubeconfig")},
                                         {"permissions", Tr::tr("Permissions")},
                                         {"setup", Tr::tr("Set-up lines")},
                                         {"volume", Tr::tr("Volume")}};
    return {name, titles[name], ok, message};
}

} // namespace ty::server
