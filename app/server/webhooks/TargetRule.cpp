#include "app/server/webhooks/TargetRule.h"

#include "models/core/Text.h"

#include <QRegularExpression>
#include <QtEndian>

namespace ty::server {
namespace {

bool isIn(const QHostAddress& address, const QStringList& subnets)
{
    return std::ranges::any_of(
        subnets, [&address](const QString& text) { return address.isInSubnet(QHostAddress::parseSubnet(text)); });
}

/// An IPv6 address that only wraps an IPv4 one (mapped, NAT64 or 6to4) leads to that.
QHostAddress unwrapped(const QHostAddress& address)
{
    const Q_IPV6ADDR bytes = address.toIPv6Address();
    if (isIn(address, {"::ffff:0:0/96", "64:ff9b::/96"}))
        return QHostAddress(qFromBigEndian<quint32>(&bytes.c[12]));
    return isIn(address, {"2002::/16"}) ? QHostAddress(qFromBigEndian<quint32>(&bytes.c[2])) : address;
}

bool isPublic(const QHostAddress& address)
{
    if (address.protocol() == QAbstractSocket::IPv6Protocol)
        return isIn(address, {"2000::/3"}) && !isIn(address, {"2001::/32"});
    return !address.isNull()
           && !isIn(address, {"0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16",
                              "172.16.0.0/12", "192.0.0.0/24", "192.168.0.0/16", "198.18.0.0/15", "224.0.0.0/3"});
}

} // namespace

TargetRule TargetRule::fromEnvironment()
{
    constexpr auto variable = "TRAINYARD_WEBHOOK_ALLOW";
    return {qEnvironmentVariableIsSet(variable),
            qEnvironmentVariable(variable).split(QRegularExpression("[,\\s]+"), Qt::SkipEmptyParts)};
}

std::optional<QString> TargetRule::refusal(const QString& host, const QHostAddress& address) const
{
    const QHostAddress real = unwrapped(address);
    if (!guardsPrivate || isPublic(real) || allowed.contains(host, Qt::CaseInsensitive) || isIn(real, allowed))
        return std::nullopt;
    return Tr::tr("%1 is a private or link-local address, and is not on the server's allow-list.").arg(real.toString());
}

} // namespace ty::server
