#include "app/server/viewers/RunningViewer.h"

#include "app/server/host/Secret.h"
#include "app/server/host/Settings.h"

#include <QSslServer>
#include <QTcpSocket>

namespace ty::server {
namespace {

constexpr qint64 longestHead = 64 * KiB;

void answerAndClose(QTcpSocket* client, const QByteArray& answer)
{
    client->write(answer);
    client->disconnectFromHost();
}

} // namespace

RunningViewer::RunningViewer(Viewer details, ToolProcess::Order order, const QByteArray& apiToken, QObject* parent)
    : QObject(parent), m_details(std::move(details)), m_order(std::move(order)),
      m_access{newSecret().left(32), "trainyard-" + m_details.id.toUtf8(),
               m_order.recipe.paths.value_or(ToolPaths::Relative),
               m_order.recipe.authorization.isEmpty() ? QByteArray()
                                                      : m_order.recipe.authorization.toUtf8() + ' ' + newSecret(),
               apiToken}
{
    m_details.message = tr("It starts when its link is followed.");
    m_idle.setSingleShot(true);
    m_idle.setInterval(durationSetting("TRAINYARD_VIEWER_IDLE_AFTER", 30min));
    connect(&m_idle, &QTimer::timeout, this, [this] {
        if (m_details.state == ViewerState::Ready)
            setState(ViewerState::Idle, tr("Stopped while nobody used it. Its link starts it again."));
    });
    m_expiry.setTimerType(Qt::PreciseTimer);
    connect(&m_expiry, &QTimer::timeout, this, &RunningViewer::expired);

    renew();
}

Result<> RunningViewer::listen(const LinkPorts& ports, const QString& host)
{
    if (ports.tls) {
        auto secure = std::make_unique<QSslServer>();
        secure->setSslConfiguration(*ports.tls);
        m_listener = std::move(secure);
    } else {
        m_listener = std::make_unique<QTcpServer>();
    }
    connect(m_listener.get(), &QTcpServer::pendingConnectionAvailable, this, &RunningViewer::accept);
    for (int port = ports.range.first; port <= ports.range.second && !m_listener->isListening(); ++port)
        m_listener->listen(ports.address, port);
    if (!m_listener->isListening())
        return Error{ErrorCode::Internal,
                     tr("No port could be opened for the link: %1.").arg(m_listener->errorString())};
    const bool isVersion6 = ports.address.protocol() == QAbstractSocket::IPv6Protocol;
    const QString loopback = QString(isVersion6 ? "[%1]" : "%1").arg(ports.address.toString());
    m_details.url =
        QString("%1://%2:%3")
            .arg(ports.tls ? "https" : "http", ports.tls ? host : loopback, QString::number(m_listener->serverPort()))
        + m_access.base() + (m_order.recipe.page.isEmpty() ? "/" : m_order.recipe.page);
    return {};
}

void RunningViewer::renew()
{
    const Duration life = durationSetting("TRAINYARD_VIEWER_LINK_LIFE", 24h);
    m_details.expiresAt = now() + life;
    m_expiry.start(life);
}

void RunningViewer::start()
{
    if (m_tool)
        return;
    m_tool = new ToolProcess(m_order, m_access, this);
    connect(m_tool, &ToolProcess::answered, this, [this] { setState(ViewerState::Ready, tr("Running.")); });
    connect(m_tool, &ToolProcess::failed, this, [this](const QString& message, bool needsConsent) {
        setState(ViewerState::Failed, message, needsConsent);
    });
    setState(ViewerState::Starting, tr("Starting %1…").arg(m_details.title));
}

void RunningViewer::setState(ViewerState state, const QString& message, bool needsConsent)
{
    if (m_tool && (state == ViewerState::Idle || state == ViewerState::Failed)) {
        m_tool->disconnect(this);
        std::exchange(m_tool, nullptr)->deleteLater();
    }
    std::tie(m_details.state, m_details.message, m_details.needsConsent) = std::tie(state, message, needsConsent);
    m_idle.start();
    emit changed();
}

void RunningViewer::accept()
{
    while (QTcpSocket* client = m_listener->nextPendingConnection()) {
        auto* waiting = new QTimer(client);
        client->setReadBufferSize(256 * KiB);
        connect(client, &QTcpSocket::disconnected, client, &QObject::deleteLater);
        connect(waiting, &QTimer::timeout, client, &QObject::deleteLater);
        waiting->start(30s);
        connect(client, &QTcpSocket::readyRead, waiting, [this, client, waiting] {
            const qsizetype end = client->peek(longestHead).indexOf("\r\n\r\n");
            if (end < 0 && client->bytesAvailable() < longestHead)
                return;
            client->disconnect(waiting);
            waiting->deleteLater();
            const ViewerAccess::Verdict verdict =
                m_access.judge(end < 0 ? QByteArray() : client->read(end + 4).chopped(4));
            if (verdict.forward.isEmpty())
                answerAndClose(client, verdict.answer);
            else
                pass(client, verdict.forward);
        });
    }
}

/// A request waits while the tool starts.
void RunningViewer::pass(QTcpSocket* client, const QByteArray& head)
{
    start();
    if (m_details.state == ViewerState::Ready) {
        splice(client, head);
        return;
    }
    const auto proceed = [this, client, head] {
        if (m_details.state == ViewerState::Ready)
            splice(client, head);
        else
            answerAndClose(client, plainAnswer("502 Bad Gateway", m_details.message));
    };
    connect(this, &RunningViewer::changed, client, proceed, Qt::SingleShotConnection);
}

void RunningViewer::splice(QTcpSocket* client, const QByteArray& head)
{
    QLocalSocket* tool = m_tool->connectTo(client);
    tool->write(head);
    const auto hasAnswered = std::make_shared<bool>(false);
    // Each direction waits for a slow reader.
    const auto pump = [this, client, tool, hasAnswered] {
        m_idle.start();
        if (tool->state() == QLocalSocket::ConnectedState && tool->bytesToWrite() < MiB)
            tool->write(client->readAll());
        *hasAnswered |= tool->bytesAvailable() > 0;
        if (client->state() == QAbstractSocket::ConnectedState && tool->bytesAvailable() > 0
            && (client->bytesToWrite() < MiB || tool->state() != QLocalSocket::ConnectedState))
            client->write(tool->readAll());
    };
    for (QIODevice* side : std::initializer_list<QIODevice*>{client, tool}) {
        connect(side, &QIODevice::readyRead, tool, pump);
        connect(side, &QIODevice::bytesWritten, tool, pump);
    }
    connect(tool, &QLocalSocket::disconnected, client, [=] {
        pump();
        answerAndClose(client, *hasAnswered ? QByteArray()
                                            : plainAnswer("502 Bad Gateway", tr("Nothing answers behind this link.")));
    });
    pump();
}

} // namespace ty::server
