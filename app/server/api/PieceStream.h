#pragma once

#include "app/server/http/Exchange.h"

#include <functional>

namespace ty::server {

/// Responds with the pieces that `next` gives, as fast as the client takes them. `next` is called on the pool, one call
/// at a time. An empty piece ends the response, and nullopt aborts it, so that the client sees the failure.
void streamPieces(http::Exchange& exchange, const QByteArray& contentType,
                  std::function<std::optional<QByteArray>()> next);

} // namespace ty::server
