#include "app/server/api/PieceStream.h"

#include "models/core/Background.h"

namespace ty::server {
namespace {

using NextPiece = std::function<std::optional<QByteArray>()>;

Async<> sendPieces(http::Exchange& exchange, std::shared_ptr<NextPiece> next)
{
    for (;;) {
        co_await until(&exchange, &http::Exchange::drained, [&exchange] {
            return !exchange.isCongested();
        }).on(&exchange);
        const std::optional<QByteArray> bytes = co_await inBackground([next] { return (*next)(); }).on(&exchange);
        if (!bytes) {
            exchange.deleteLater();
            co_return;
        }
        exchange.send(*bytes);
        if (bytes->isEmpty()) {
            exchange.finish();
            co_return;
        }
    }
}

} // namespace

void streamPieces(http::Exchange& exchange, const QByteArray& contentType, NextPiece next)
{
    exchange.beginStream(contentType);
    spawn(sendPieces(exchange, std::make_shared<NextPiece>(std::move(next))));
}

} // namespace ty::server
