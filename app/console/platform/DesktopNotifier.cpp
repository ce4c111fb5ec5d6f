#include "app/console/platform/DesktopNotifier.h"

#include <QDBusConnection>
#include <QDBusPendingReply>

namespace ty {
namespace {

constexpr QLatin1String notifications("org.freedesktop.Notifications");
constexpr QLatin1String notificationsPath("/org/freedesktop/Notifications");

/// Without an address, libdbus would launch a bus of its own.
bool hasSessionBus()
{
    return qEnvironmentVariableIsSet("DBUS_SESSION_BUS_ADDRESS");
}

} // namespace

DesktopNotifier::DesktopNotifier()
{
    if (!hasSessionBus())
        return;
    QDBusConnection::sessionBus().connect({}, notificationsPath, notifications, "ActionInvoked", this,
                                          SLOT(takeAction(uint)));
    QDBusConnection::sessionBus().connect({}, notificationsPath, notifications, "NotificationClosed", this,
                                          SLOT(forget(uint)));
}

void DesktopNotifier::notify(const QString& id, const QString& title, const QString& detail)
{
    if (!hasSessionBus())
        return;
    constexpr int usualTimeout = -1;
    QDBusMessage message = QDBusMessage::createMethodCall(notifications, notificationsPath, notifications, "Notify");
    // The body may be read as markup, and the title never is.
    message << QString("Trainyard") << 0U << QString() << title << detail.toHtmlEscaped()
            << QStringList{"default", tr("Show")} << QVariantMap{{"desktop-entry", "trainyard"}} << usualTimeout;
    connect(new QDBusPendingCallWatcher(QDBusConnection::sessionBus().asyncCall(message), this),
            &QDBusPendingCallWatcher::finished, this, [this, id](QDBusPendingCallWatcher* call) {
                if (const QDBusPendingReply<uint> reply = *call; reply.isValid())
                    m_shown.insert(reply.value(), id);
                call->deleteLater();
            });
}

void DesktopNotifier::takeAction(uint notification)
{
    if (m_shown.contains(notification))
        emit clicked(m_shown[notification]);
}

} // namespace ty
