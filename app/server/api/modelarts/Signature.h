#pragma once

#include "app/server/http/Exchange.h"
#include "models/core/Units.h"

namespace ty::server::modelarts {

/// What `Authorization: SDK-HMAC-SHA256 …` claims.
struct Signature {
    QString accessKeyId;
    QByteArrayList headers; ///< The names of those that are signed.
    QByteArray value;

    /// Refuses one that is malformed, or whose X-Sdk-Date is over 15 minutes from `at`.
    static Result<Signature> of(const http::Request& request, Time at);
    bool isMadeWith(const QByteArray& secret, const http::Request& request) const;
};

} // namespace ty::server::modelarts
