#include "models/client/session/TerminalLink.h"

#include <QNetworkProxy>
#include <QSslSocket>
#include <QTimer>
#include <QWebSocket>

namespace ty {

TerminalLink::TerminalLink(const Api& api, const QString& job, const QString& task, const QStringList& command,
                           QSize size, QObject* parent, Masking masking)
    : QObject(parent), m_socket(new QWebSocket(QString(), QWebSocketProtocol::VersionLatest, this))
{
    ApiRequest request{"GET", "/jobs/" + job + "/terminal"};
    // QWebSocket reads all there is. Without a window, Ctrl+C would take effect behind minutes of queued output.
    if (!size.isEmpty())
        request.query = {{"columns", QString::number(size.width())},
                         {"rows", QString::number(size.height())},
                         {"window", QString::number(32 * KiB)}};
    if (masking == Masking::Raw)
        request.query.emplace_back("raw", "true");
    if (!task.isEmpty())
        request.query.emplace_back("task", task);
    for (const QString& word : command)
        request.query.emplace_back("command", word);
    Result<QNetworkRequest> addressed = api.transport().address(request);
    if (!addressed) {
        QMetaObject::invokeMethod(this, [this, error = addressed.error()] { end(error); }, Qt::QueuedConnection);
        return;
    }

    connect(m_socket, &QWebSocket::connected, this, [this] {
        m_isOpen = true;
        for (const QByteArray& message : std::exchange(m_early, {}))
            m_socket->sendBinaryMessage(message);
        emit drained();
    });
    connect(m_socket, &QWebSocket::binaryMessageReceived, this, &TerminalLink::receive);
    connect(m_socket, &QWebSocket::bytesWritten, this, [this] {
        if (!isCongested())
            emit drained();
    });
    // Queued, so that the messages which arrived with the close are read first.
    connect(
        m_socket, &QWebSocket::stateChanged, this,
        [this, request, locator = api.locator()](QAbstractSocket::SocketState state) {
            if (state == QAbstractSocket::UnconnectedState) {
                if (m_isOpen)
                    end(Error{ErrorCode::Unreachable, tr("The connection to the job was lost.")});
                else
                    explainRefusal(locator, request);
            }
        },
        Qt::QueuedConnection);

    connect(m_socket, &QWebSocket::sslErrors, this, [this, &transport = api.transport()] {
        // Qt 6.4's WebSocket does not pass the peer's certificate on.
        const auto* secure = m_socket->findChild<QSslSocket*>();
        if (secure && transport.trusts(secure->peerCertificate()))
            m_socket->ignoreSslErrors();
    });

    QUrl url = addressed->url();
    url.setScheme(url.scheme() == "https" ? "wss" : "ws");
    addressed->setUrl(url);
    if (isLoopbackHost(url.host()))
        m_socket->setProxy(QNetworkProxy::NoProxy);
    m_socket->open(*addressed);
}

TerminalLink::~TerminalLink()
{
    m_socket->disconnect(this);
}

/// A WebSocket drops the server's answer, so the same is asked again as a plain request.
void TerminalLink::explainRefusal(const ServerLocator& locator, const ApiRequest& request)
{
    if (m_asking)
        return;
    m_asking.emplace(locator).fetch(request).then(this, [this](const Result<QByteArray>& answer) {
        end(answer || answer.error().code == ErrorCode::Malformed
                ? Error{ErrorCode::Unreachable, tr("No session could be opened.")}
                : answer.error());
    });
}

void TerminalLink::write(const QByteArray& bytes)
{
    constexpr qsizetype piece = 256 * KiB;
    for (qsizetype at = 0; at < bytes.size(); at += piece)
        send(TerminalChannel::Input, bytes.mid(at, piece));
}

void TerminalLink::endInput()
{
    send(TerminalChannel::EndOfInput, {});
}

void TerminalLink::resize(QSize size)
{
    send(TerminalChannel::Resize, QByteArray::number(size.width()) + ' ' + QByteArray::number(size.height()));
}

bool TerminalLink::isCongested() const
{
    return !m_isOpen || m_socket->bytesToWrite() > MiB;
}

void TerminalLink::send(TerminalChannel channel, const QByteArray& bytes)
{
    const QByteArray message = static_cast<char>(channel) + bytes;
    if (m_isOpen)
        m_socket->sendBinaryMessage(message);
    else
        m_early << message;
}

void TerminalLink::receive(const QByteArray& message)
{
    if (message.isEmpty())
        return;
    const auto channel = static_cast<TerminalChannel>(message[0]);
    const QByteArray bytes = message.sliced(1);
    // From the event loop, so that keys and painting get their turn between two messages.
    QTimer::singleShot(0, this,
                       [this, count = bytes.size()] { send(TerminalChannel::Taken, QByteArray::number(count)); });
    if (channel == TerminalChannel::Output)
        emit output(bytes);
    else if (channel == TerminalChannel::ErrorOutput)
        emit errorOutput(bytes);
    else if (channel == TerminalChannel::Exit)
        end(bytes.toInt());
    else if (channel == TerminalChannel::Failure)
        end(Error{ErrorCode::Internal, QString::fromUtf8(bytes)});
}

void TerminalLink::end(const Result<int>& outcome)
{
    if (!std::exchange(m_hasEnded, true))
        emit ended(outcome);
}

} // namespace ty
