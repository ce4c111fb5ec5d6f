#include "app/server/api/PieceStream.h"

#include "models/core/Background.h"

namespace ty::server {
namespace {

class PieceStream : public QObject {
public:
    PieceStream(http::Exchange& exchange, std::function<std::optional<QByteArray>()> next)
        : QObject(&exchange), m_exchange(exchange),
          m_next(std::make_shared<std::function<std::optional<QByteArray>()>>(std::move(next)))
    {
        connect(&exchange, &http::Exchange::drained, this, &PieceStream::proceed);
        proceed();
    }

private:
    void proceed()
    {
        if (m_exchange.isCongested() || std::exchange(m_isReading, true))
            return;
        inBackground([next = m_next] { return (*next)(); }).then(this, [this](const std::optional<QByteArray>& bytes) {
                if (!bytes) {
                    m_exchange.deleteLater();
                    return;
                }
                m_isReading = bytes->isEmpty();
                m_exchange.send(*bytes);
                bytes->isEmpty() ? m_exchange.finish() : proceed();
            });
    }

    http::Exchange& m_exchange;
    std::shared_ptr<std::function<std::optional<QByteArray>()>> m_next;
    bool m_isReading = false;
};

} // namespace

void streamPieces(http::Exchange& exchange, const QByteArray& contentType,
                  std::function<std::optional<QByteArray>()> next)
{
    exchange.beginStream(contentType);
    new PieceStream(exchange, std::move(next));
}

} // namespace ty::server
