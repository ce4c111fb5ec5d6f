#include "tests/support/Web.h"

#include "tests/support/Testing.h"

#include <QTcpSocket>
#include <QUrl>

namespace ty::test {

QByteArray fetchRaw(const QString& url, const QByteArray& headers)
{
    const QUrl parts(url);
    QTcpSocket socket;
    socket.connectToHost(QHostAddress::LocalHost, parts.port());
    socket.write("GET " + parts.toEncoded(QUrl::RemoveScheme | QUrl::RemoveAuthority)
                 + " HTTP/1.0\r\nHost: " + parts.authority().toUtf8() + "\r\n" + headers + "\r\n");
    WAIT_UNTIL(socket.state() == QAbstractSocket::UnconnectedState);
    return socket.bytesAvailable() > 0 ? socket.readAll() : QByteArray();
}

QByteArray bodyOf(const QByteArray& answer)
{
    return answer.mid(answer.indexOf("\r\n\r\n") + 4);
}

QByteArray exchangeRaw(Yard& yard, const QByteArray& request)
{
    yard.api();
    QTcpSocket socket;
    socket.connectToHost(QHostAddress::LocalHost, QUrl(must(yard.locator().find()).url).port());
    socket.write(request);
    WAIT_UNTIL(socket.state() == QAbstractSocket::UnconnectedState);
    return socket.readAll();
}

QByteArray callRaw(Yard& yard, const QString& line, const QByteArray& body, std::optional<QByteArray> headers)
{
    yard.api();
    const QByteArray token = "Authorization: Bearer " + must(yard.locator().find()).token.toUtf8() + "\r\n";
    return exchangeRaw(yard, QString(line).replace(" /", " /api/v1/").toUtf8() + " HTTP/1.1\r\nConnection: close\r\n"
                                 + headers.value_or(token) + "Content-Length: " + QByteArray::number(body.size())
                                 + "\r\n\r\n" + body);
}

int statusOf(const QByteArray& answer)
{
    return answer.mid(9, 3).toInt();
}

} // namespace ty::test
