#pragma once

#include "app/server/api/Route.h"
#include "models/domain/access/ServerInfo.h"

namespace ty::server {

/// One GET of our own API that needs no token, until it expires. Nothing is stored: its key is all of this, encrypted.
/// It is answered with the rights that its member has by then, and ends with the token that has made it.
struct Link {
    Caller maker;
    QString target; ///< Below /api/v1, with its query, in percent encoding.
    Time expiresAt;
    QString contentType; ///< Empty leaves it to the route.
    QString fileName;
    Time madeAt = now();

    QString key(const Vault& vault) const;
    static Result<Link> open(const QString& key, const Vault& vault, Time at);
    /// At the address by which the call has come.
    QString url(const RouteCall& call, const ServerInfo& serverInfo) const;
};

} // namespace ty::server
