#include "app/server/engines/remote/SshLink.h"

#include "app/common/protocol/Frames.h"
#include "app/common/protocol/RunFolder.h"
#include "app/server/host/Secret.h"
#include "models/core/Paths.h"
#include "models/core/Text.h"

#include <QCoreApplication>
#include <QDir>
#include <QProcess>
#include <QRegularExpression>

namespace ty::server {
namespace {

void gatherHosts(const Account& local, const QString& file, int depth, QStringList& hosts)
{
    static const QRegularExpression entry(R"(^\s*(host|include)[\s=]+([^#\r\n]*))",
                                          QRegularExpression::CaseInsensitiveOption
                                              | QRegularExpression::MultilineOption);
    const QString text = QString::fromUtf8(local.readSmallFile(file));
    for (const QRegularExpressionMatch& match : entry.globalMatch(text)) {
        for (const QString& word : QProcess::splitCommand(match.captured(2))) {
            if (match.captured(1).toLower() == "host") {
                if (ClusterAccess{.ssh = word}.check().isEmpty())
                    hosts << word;
                continue;
            }
            const QFileInfo pattern(absolutePath(word, local.home() + "/.ssh", local.home()));
            for (const QString& name : depth < 4 ? local.list(pattern.path(), 1000) : QStringList()) {
                if (QDir::match(pattern.fileName(), name))
                    gatherHosts(local, pattern.path() + '/' + name, depth + 1, hosts);
            }
        }
    }
}

} // namespace

run::Gateway gatewayOf(const Account& local, const QString& host)
{
    run::Gateway gateway{local.findProgram("ssh").toStdString(), host.toStdString()};
    gateway.variables = asBytes(local.loginVariables());
    const auto pass = [&gateway](const char* name) {
        if (qEnvironmentVariableIsSet(name))
            gateway.variables.emplace_back(name, qgetenv(name).toStdString());
    };
    pass("SLURM_CONF");
    if (!local.isMembers()) {
        pass("SSH_AUTH_SOCK");
        pass("KRB5CCNAME");
    }
    if (const QString folder = local.runtimeFolder(); !folder.isEmpty())
        gateway.variables.emplace_back("XDG_RUNTIME_DIR", folder.toStdString());
    return gateway;
}

SshFailure explainSshFailure(const QString& host, const QString& errors)
{
    QStringList lines = errors.split('\n');
    for (QString& line : lines)
        line = line.simplified();
    lines.removeIf([](const QString& line) { return line.isEmpty() || line.contains("UNKNOWN port 65535"); });
    const QString last = lines.value(lines.size() - 1).left(300);

    if (errors.contains("REMOTE HOST IDENTIFICATION HAS CHANGED"))
        return {
            Tr::tr("The host key of %1 is not the one that ssh knows, so someone may be listening in. If the cluster's "
                   "admins have announced a new key, remove the old one with ssh-keygen -R.")
                .arg(host),
            true};
    if (errors.contains("Host key verification failed"))
        return {Tr::tr("The host key of %1 was not accepted.").arg(host), true};
    if (errors.contains("Permission denied (") || errors.contains("Too many authentication failures"))
        return {Tr::tr("%1 refused the sign-in. ssh says: %2").arg(host, last), true};
    if (errors.contains("Bad configuration") || errors.contains("bad configuration") || errors.contains("Bad owner"))
        return {Tr::tr("ssh cannot use its configuration: %1").arg(lines.first().left(300)), true};
    return {last.isEmpty() ? Tr::tr("The connection to %1 has ended.").arg(host)
                           : Tr::tr("%1 cannot be reached. ssh says: %2").arg(host, last.section("ssh: ", -1))};
}

QStringList sshHostsOf(const Account& local)
{
    QStringList hosts;
    gatherHosts(local, local.home() + "/.ssh/config", 0, hosts);
    hosts.removeDuplicates();
    return hosts;
}

SshLink::SshLink(const Account& local, const run::Gateway& gateway, QObject* parent)
    : QObject(parent), m_local(local), m_process(new QProcess(qApp))
{
    local.configureRunner(*m_process, {"ssh-master", fromUtf8(run::serialize(gateway))});
    connect(m_process, &QProcess::readyReadStandardOutput, this, &SshLink::read);
    connect(
        m_process, &QProcess::stateChanged, this,
        [this](QProcess::ProcessState state) {
            if (state != QProcess::NotRunning)
                return;
            read();
            emit closed(m_errors + QString::fromUtf8(m_process->readAllStandardError()));
        },
        Qt::QueuedConnection);
    m_process->start();
}

SshLink::~SshLink()
{
    m_process->disconnect(this);
    m_process->closeWriteChannel();
    if (!m_process->waitForFinished(500) && m_process->state() != QProcess::NotRunning)
        m_local.retire(m_process, std::chrono::seconds(5));
    else
        m_process->deleteLater();
}

void SshLink::answer(const QString& text)
{
    m_process->write(QByteArray::fromStdString(run::encodeFrame(run::Channel::Input, text.toStdString())));
}

void SshLink::read()
{
    m_received += m_process->readAllStandardOutput().toStdString();
    while (const std::optional<run::Frame> frame = run::takeFrame(m_received)) {
        const QString text = fromUtf8(frame->bytes);
        if (frame->channel == run::Channel::Output)
            emit opened(text);
        else if (frame->channel == run::Channel::ErrorOutput)
            emit asked({QString::fromLatin1(newSecret().left(12)), text.mid(1, 2000).trimmed(),
                        text.startsWith(run::asksForConsent)});
        else
            m_errors = text;
    }
}

QStringList approachThrough(const run::Gateway& gateway, const QString& program)
{
    return {"remote", fromUtf8(run::serialize(gateway)), program};
}

CommandResult runThrough(const Account& local, const run::Gateway& gateway, const QString& script,
                         const QStringList& arguments, const QByteArray& input)
{
    constexpr int notReached = 255;
    CommandResult result =
        runToEnd(local, approachThrough(gateway, "sh") + QStringList{"-c", script, "sh"} + arguments, input,
                 std::chrono::seconds(input.isEmpty() ? 90 : 600), Tr::tr("The login shell gives no answer."));
    result.wasReached &= result.code >= 0 && result.code != notReached;
    logCommand(fromUtf8(gateway.host), {"ssh sh", "-c"}, result);
    return result;
}

} // namespace ty::server
