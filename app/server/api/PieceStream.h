#pragma once

#include "app/server/http/Exchange.h"

#include <functional>

namespace ty::server {

/// Answers with what `next` gives, as fast as the client takes it. That is called on the pool, one call at a time,
/// until it gives no bytes. If it gives nothing at all, the answer is broken off, so that the client knows.
void streamPieces(http::Exchange& exchange, const QByteArray& contentType,
                  std::function<std::optional<QByteArray>()> next);

} // namespace ty::server
