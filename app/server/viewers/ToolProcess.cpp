#include "app/server/viewers/ToolProcess.h"

#include "app/common/protocol/Frames.h"
#include "app/common/system/File.h"
#include "app/server/host/RunnerVerbs.h"
#include "models/core/Text.h"
#include "models/domain/launch/CommandLine.h"
#include "models/domain/telemetry/LogText.h"

#include <QTcpServer>

#include <sys/socket.h>
#include <unistd.h>

namespace ty::server {
namespace {

constexpr int commandNotFound = 127;

int freePort()
{
    QTcpServer finder;
    finder.listen(QHostAddress::LocalHost);
    return finder.serverPort();
}

/// A connection to a port of the processes that have this marker. It ends without a byte if none of them listens there.
class TunnelSocket : public QLocalSocket {
public:
    TunnelSocket(const TaskFolder& folder, const run::Launch& launch, int port, QObject* parent) : QLocalSocket(parent)
    {
        // A socket, since QProcess reads all there is and cannot be held back. The process ends when that closes.
        std::array<int, 2> ends{-1, -1};
        ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
        const sys::File far(ends[1]);
        sys::setNonBlocking(ends[0]);
        setSocketDescriptor(ends[0]);
        setReadBufferSize(256 * KiB);

        auto* process = new QProcess;
        QStringList arguments{"tunnel", QString::number(launch.marker), QString::number(port)};
        if (launch.idleTimeoutMs > 0)
            arguments << fromUtf8(folder.activity());
        folder.owner->configureRunner(*process, folder.approach + arguments);
        process->setStandardErrorFile(QProcess::nullDevice());
        process->setChildProcessModifier([fd = far.fd()] {
            ::dup2(fd, STDIN_FILENO);
            ::dup2(fd, STDOUT_FILENO);
        });
        connect(process, &QProcess::finished, process, &QObject::deleteLater);
        connect(process, &QProcess::errorOccurred, process, &QObject::deleteLater);
        process->start();
    }

    ~TunnelSocket() override { disconnect(); }
};

} // namespace

ToolProcess::ToolProcess(Order order, const ViewerAccess& access, QObject* parent)
    : QObject(parent), m_order(std::move(order))
{
    if (m_order.port <= 0)
        m_order.port = freePort();
    const QByteArray path = m_order.recipe.readyAt.isEmpty() ? "/" : m_order.recipe.readyAt.toUtf8();
    m_probeRequest = access.judge("GET " + access.base() + path + " HTTP/1.1\r\nHost: 127.0.0.1").forward;
    if (!m_order.recipe.command.isEmpty())
        launch(access);
    QTimer::singleShot(0, this, &ToolProcess::probe);
}

ToolProcess::~ToolProcess()
{
    if (!m_process)
        return;
    m_process->disconnect(this);
    m_process->closeWriteChannel();
    m_order.folder.owner->retire(m_process, std::chrono::seconds(5));
}

QLocalSocket* ToolProcess::connectTo(QObject* parent) const
{
    return new TunnelSocket(m_order.folder, m_order.launch, m_order.port, parent);
}

void ToolProcess::launch(const ViewerAccess& access)
{
    // The two secrets arrive on standard input, where no other account can see them.
    const QString check = m_order.recipe.program.isEmpty()
                              ? QString()
                              : "command -v " + shellQuote(m_order.recipe.program) + " >/dev/null || exit 127\n";
    const QStringList command{"/bin/sh",
                              "-c",
                              "read -r VIEWER_BASE; read -r VIEWER_TOKEN; VIEWER_PORT=$1 VIEWER_LOGDIR=$2\n"
                              "export VIEWER_BASE VIEWER_TOKEN VIEWER_PORT VIEWER_LOGDIR\n"
                                  + check + m_order.recipe.command,
                              m_order.recipe.name,
                              QString::number(m_order.port),
                              m_order.logdir};
    m_process = new QProcess;
    if (m_order.recipe.runsInJob) {
        configureSession(*m_process, m_order.folder, {}, command);
    } else {
        for (const QString& word : command)
            m_order.launch.arguments.push_back(word.toStdString());
        m_order.folder.owner->writeAtomically(m_order.folder.launch(), run::serialize(m_order.launch));
        m_order.folder.owner->configureRunner(
            *m_process, {"view", fromUtf8(m_order.folder.path), m_order.isPrivate ? "private" : "shared"});
    }
    connect(m_process, &QProcess::readyReadStandardOutput, this, &ToolProcess::readFrames);
    connect(m_process, &QProcess::finished, this, &ToolProcess::explainEnd);
    connect(
        m_process, &QProcess::errorOccurred, this,
        [this](QProcess::ProcessError error) {
            if (error == QProcess::FailedToStart)
                emit failed(m_process->errorString(), false);
        },
        Qt::QueuedConnection);
    m_process->start();
    const QByteArray secrets =
        access.base() + "/\n" + access.authorization.mid(access.authorization.indexOf(' ') + 1) + '\n';
    m_process->write(QByteArray::fromStdString((m_order.secrets ? run::serialize(*m_order.secrets) : "")
                                               + run::encodeFrame(run::Channel::Input, secrets.toStdString())));
}

void ToolProcess::probe()
{
    QLocalSocket* socket = connectTo(this);
    socket->write(m_probeRequest);
    const auto takeAnswer = [this, socket] {
        socket->disconnect(this);
        socket->deleteLater();
        const QByteArray answer = socket->readAll();
        if (answer.startsWith("HTTP/") && (!m_process || answer.mid(9, 1) != "5"))
            emit answered();
        else if (!m_process)
            emit failed(tr("No process of the job serves HTTP on port %1.").arg(m_order.port), false);
        else if (m_timeout.hasExpired())
            emit failed(tr("%1 did not answer within 3 minutes.").arg(m_order.recipe.brief().title), false);
        else
            QTimer::singleShot(std::chrono::milliseconds(250), this, &ToolProcess::probe);
    };
    connect(socket, &QLocalSocket::readyRead, this, takeAnswer);
    connect(socket, &QLocalSocket::disconnected, this, takeAnswer);
    QTimer::singleShot(std::chrono::seconds(20), socket, &QLocalSocket::abort);
}

void ToolProcess::readFrames()
{
    m_received += m_process->readAllStandardOutput().toStdString();
    while (const std::optional<run::Frame> frame = run::takeFrame(m_received)) {
        if (frame->channel == run::Channel::Exit)
            m_exitCode = fromUtf8(frame->bytes).toInt();
        else
            m_lastOutput = (m_lastOutput + fromUtf8(frame->bytes)).right(2000);
    }
}

void ToolProcess::explainEnd()
{
    readFrames();
    const ToolRecipe& recipe = m_order.recipe;
    const QString title = recipe.brief().title;
    const QString lastLine = plainLogLine(m_lastOutput.trimmed().section('\n', -1)).left(300);
    const QString advice = recipe.install.isEmpty() ? QString() : ' ' + tr("Install it with: %1").arg(recipe.install);
    if (!recipe.runsInJob && m_process->exitCode() == run::noPrivateNetwork)
        emit failed(tr("%1 has no sign-in, and the system does not allow it a private network (%2). While it runs, "
                       "every account here could read these logs.")
                        .arg(title, lastLine),
                    true);
    else if (m_exitCode == commandNotFound) {
        QString missing = tr("%1 is not installed in any environment of the library.");
        if (recipe.runsInJob)
            missing = tr("%1 is not installed in the job's environment.");
        else if (m_order.folder.owner->isMembers())
            missing = tr("%1 is in none of your own environments, nor in one that all projects share. Another "
                         "member's is never used for it.");
        emit failed(missing.arg(title) + advice, false);
    } else
        emit failed(tr("%1 has ended: %2").arg(title, lastLine)
                        + (lastLine.contains("ModuleNotFound") ? '.' + advice : QString()),
                    false);
}

} // namespace ty::server
