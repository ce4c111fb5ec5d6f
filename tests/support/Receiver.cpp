#include "tests/support/Receiver.h"

#include <QJsonDocument>
#include <QTcpSocket>

namespace ty::test {

Receiver::Receiver()
{
    m_server.listen(QHostAddress::LocalHost);
    connect(&m_server, &QTcpServer::newConnection, this, [this] {
        while (QTcpSocket* socket = m_server.nextPendingConnection())
            connect(socket, &QTcpSocket::readyRead, this, [this, socket] { read(socket); });
    });
}

void Receiver::read(QTcpSocket* socket)
{
    const QByteArray bytes = socket->peek(socket->bytesAvailable());
    const qsizetype end = bytes.indexOf("\r\n\r\n");
    if (end < 0)
        return;
    Message message{.path = bytes.split(' ').value(1), .body = bytes.sliced(end + 4)};
    for (const QByteArray& line : bytes.first(end).split('\n').sliced(1))
        message.headers[line.left(line.indexOf(':')).toLower()] = line.sliced(line.indexOf(':') + 1).trimmed();
    if (message.body.size() < message.headers["content-length"].toInt())
        return;
    socket->skip(bytes.size());
    message.json = QJsonDocument::fromJson(message.body).object();
    messages << message;
    if (status != 0)
        socket->write(QString("HTTP/1.1 %1 -\r\nLocation: %2\r\nContent-Length: 2\r\n\r\nok")
                          .arg(QString::number(status), url("/elsewhere"))
                          .toUtf8());
}

QStringList Receiver::events() const
{
    QStringList events;
    for (const Message& message : messages)
        events << (message.json["event"].toString() + ' ' + message.json["epoch"].toVariant().toString()).trimmed();
    return events;
}

} // namespace ty::test
