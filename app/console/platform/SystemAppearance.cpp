#include "app/console/platform/SystemAppearance.h"

#include <QDBusConnection>
#include <QDBusPendingCallWatcher>
#include <QDBusPendingReply>
#include <QGuiApplication>
#include <QPalette>

namespace ty {
namespace {

constexpr QLatin1String portal("org.freedesktop.portal.Desktop");
constexpr QLatin1String portalPath("/org/freedesktop/portal/desktop");
constexpr QLatin1String settingsInterface("org.freedesktop.portal.Settings");
constexpr QLatin1String appearanceGroup("org.freedesktop.appearance");
constexpr QLatin1String schemeKey("color-scheme");

} // namespace

SystemAppearance::SystemAppearance() : m_isDark(QGuiApplication::palette().window().color().lightness() < 128)
{
    // Without an address, libdbus would launch a bus of its own.
    if (!qEnvironmentVariableIsSet("DBUS_SESSION_BUS_ADDRESS"))
        return;
    QDBusConnection bus = QDBusConnection::sessionBus();
    bus.connect({}, portalPath, settingsInterface, "SettingChanged", this,
                SLOT(takeSetting(QString, QString, QDBusVariant)));
    QDBusMessage question = QDBusMessage::createMethodCall(portal, portalPath, settingsInterface, "Read");
    question << QString(appearanceGroup) << QString(schemeKey);
    connect(new QDBusPendingCallWatcher(bus.asyncCall(question), this), &QDBusPendingCallWatcher::finished, this,
            [this](QDBusPendingCallWatcher* call) {
                if (const QDBusPendingReply<QDBusVariant> reply = *call; reply.isValid())
                    takeSetting(appearanceGroup, schemeKey, reply.value());
            });
}

void SystemAppearance::takeSetting(const QString& group, const QString& key, const QDBusVariant& value)
{
    if (group != appearanceGroup || key != schemeKey)
        return;
    // Read wraps the value twice, and the signal once. 1 is "prefer dark".
    const QVariant scheme =
        value.variant().canConvert<QDBusVariant>() ? value.variant().value<QDBusVariant>().variant() : value.variant();
    if (const bool dark = scheme.toUInt() == 1; std::exchange(m_isDark, dark) != dark)
        emit changed(dark);
}

} // namespace ty
