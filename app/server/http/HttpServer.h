#pragma once

#include "app/server/http/Exchange.h"

#include <functional>

namespace ty::http {

/// How to take the body of a request that has been let in.
struct BodyRule {
    qint64 limit = 0;
    QString tooLarge; ///< The refusal for a larger one.
    QString file;     ///< If set, the body goes there and not into memory.
};

struct Handlers {
    /// Sees a request before its body is read. Runs on the network thread.
    std::function<Result<BodyRule>(const Request&)> admit;
    /// Runs on the main thread.
    std::function<void(Exchange&)> handle;
    /// Puts a refusal into the form that this request's sender expects. Runs on the network thread.
    std::function<Response(const Request&, const Response&)> reword;
};

struct Endpoint {
    QString address = "127.0.0.1";
    quint16 port = 0;        ///< 0 takes a free one.
    QByteArray certificates; ///< In PEM, the server's own first. With none there is no TLS.
    QByteArray key;
};

/// HTTP/1.1 and WebSockets on a thread of their own. Nothing outside this folder sees Boost.
class HttpServer {
public:
    explicit HttpServer(Handlers handlers);
    /// Gives answers that are on their way a moment to leave.
    ~HttpServer();

    /// Returns the port.
    Result<quint16> listen(const Endpoint& endpoint);

private:
    struct Network;
    std::unique_ptr<Network> m_network;
};

} // namespace ty::http
