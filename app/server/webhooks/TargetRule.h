#pragma once

#include <QHostAddress>
#include <QStringList>

#include <optional>

namespace ty::server {

/// Where a server may send webhooks. One that others use must not be their way into its network.
struct TargetRule {
    bool guardsPrivate = false;
    QStringList allowed; ///< Host names, addresses and subnets such as 10.0.0.0/8.

    /// TRAINYARD_WEBHOOK_ALLOW turns the guard on, and lists what passes it.
    static TargetRule fromEnvironment();

    /// Why a host that has this address is refused.
    std::optional<QString> refusal(const QString& host, const QHostAddress& address) const;
};

} // namespace ty::server
