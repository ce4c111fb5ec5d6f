#pragma once

#include <QHash>
#include <QJsonObject>
#include <QTcpServer>

namespace ty::test {

/// A webhook receiver on loopback. It works while the test's event loop runs.
class Receiver : public QObject {
public:
    struct Message {
        QByteArray path;
        QHash<QByteArray, QByteArray> headers;
        QByteArray body;
        QJsonObject json;
    };

    Receiver();

    QString url(const QString& path = "/hook") const
    {
        return QString("http://127.0.0.1:%1").arg(m_server.serverPort()) + path;
    }
    /// Such as "job_started" and "epoch_completed 1".
    QStringList events() const;

    QList<Message> messages;
    int status = 200; ///< 0 never answers. A redirect leads to /elsewhere.

private:
    void read(QTcpSocket* socket);

    QTcpServer m_server;
};

} // namespace ty::test
