#include "ui/shell/SingleInstance.h"

#include "models/core/DataFolder.h"

#include "models/core/Units.h"
#include <QCryptographicHash>
#include <QDeadlineTimer>
#include <QLocalSocket>
#include <QStandardPaths>

namespace ty::ui {
namespace {

QString meetingPlace()
{
    QByteArray who = DataFolder::standard().path.toUtf8();
    for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "TRAINYARD_URL", "TRAINYARD_TOKEN"})
        who += '\n' + qgetenv(name);
    return QStandardPaths::writableLocation(QStandardPaths::RuntimeLocation) + "/trainyard-console-"
           + QCryptographicHash::hash(who, QCryptographicHash::Sha256).toHex().left(12);
}

} // namespace

SingleInstance::SingleInstance() : m_path(meetingPlace()), m_lock(m_path + ".lock")
{
    m_lock.setStaleLockTime(0); // Only the end of its holder frees it.
}

bool SingleInstance::handOver(const QString& link)
{
    // The holder may be about to listen, or about to end. One that hangs must not keep the user from a console.
    for (const QDeadlineTimer timeout(3s); !m_lock.tryLock(0);) {
        QLocalSocket first;
        first.connectToServer(m_path);
        if (first.waitForConnected(1000) && first.write(link.toUtf8().toPercentEncoding() + '\n') > 0
            && first.waitForReadyRead(10'000))
            return true;
        if (m_lock.error() != QLockFile::LockFailedError || timeout.hasExpired())
            return false;
        if (m_lock.tryLock(50ms))
            break;
    }
    listen();
    return false;
}

void SingleInstance::listen()
{
    QLocalServer::removeServer(m_path);
    m_server.listen(m_path);
    connect(&m_server, &QLocalServer::newConnection, this, [this] {
        while (QLocalSocket* caller = m_server.nextPendingConnection()) {
            connect(caller, &QLocalSocket::disconnected, caller, &QObject::deleteLater);
            connect(caller, &QLocalSocket::readyRead, this, [this, caller] {
                if (!caller->canReadLine())
                    return;
                caller->write("\n");
                emit called(QString::fromUtf8(QByteArray::fromPercentEncoding(caller->readLine().trimmed())));
            });
        }
    });
}

} // namespace ty::ui
