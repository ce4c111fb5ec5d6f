#pragma once

#include "models/wire/Wire.h"

#include <QHash>
#include <QObject>

#include <memory>

namespace ty::http {

struct Request {
    QByteArray method;
    QString path;
    QHash<QString, QString> query;
    QHash<QByteArray, QByteArray> headers; ///< By lower-case name.
    QByteArray body;
    QString bodyFile; ///< Holds the body of an upload. Removed with the exchange.
    bool wantsWebSocket = false;
    QString peer;                                  ///< The client's IP address.
    QList<std::pair<QString, QString>> queryItems; ///< In order, with repeats.

    void setTarget(const QByteArray& target);
};

struct Response {
    int status = 200;
    QByteArray contentType;
    QByteArray body;
    QList<std::pair<QByteArray, QByteArray>> headers;

    std::optional<Error> error; ///< Of a refusal.

    static Response problem(const Error& error);
    template <class T>
    static Response json(const T& value, int status = 200)
    {
        return {status, "application/json", toJson(value) + '\n'};
    }
    /// The value as JSON, or the refusal.
    template <class T>
    static Response of(const Result<T>& result, int status = 200)
    {
        return result ? json(*result, status) : problem(result.error());
    }
};

/// The network side of an exchange. Its functions may be called from any thread.
class Peer {
public:
    virtual ~Peer() = default;
    virtual void respond(const Response& response) = 0;
    virtual void beginStream(const Response& head) = 0;
    virtual void acceptWebSocket() = 0;
    virtual void send(const QByteArray& bytes) = 0;
    virtual void receive() = 0;
    virtual void finish() = 0;
    virtual void abort() = 0;
};

/// One request and its answer, on the main thread. It deletes itself when the answer is complete or the client has
/// gone, so work that has it as its parent or context ends with it.
class Exchange : public QObject {
    Q_OBJECT
public:
    Exchange(Request request, std::shared_ptr<Peer> peer, QObject* parent);
    ~Exchange() override;

    const Request& request() const { return m_request; }

    /// Goes on as if this had been asked for.
    void retarget(const QByteArray& target);

    /// For the answer that respond() gives later.
    void addHeader(const QByteArray& name, const QByteArray& value) { m_headers.emplace_back(name, value); }
    void respond(Response response);

    /// Starts an answer of unknown length, to be continued by send() and ended by finish().
    void beginStream(const QByteArray& contentType);
    /// Gives a later stream another type, and a name to save it under if that is not empty.
    void present(const QByteArray& contentType, const QString& fileName);
    /// After this, send() writes one binary message and receive() asks for one.
    void acceptWebSocket() { m_peer->acceptWebSocket(); }
    void send(const QByteArray& bytes);
    void receive() { m_peer->receive(); }
    void finish();

    /// Whether the client is so far behind that the sender should wait for drained().
    bool isCongested() const { return m_unsent > (256 << 10); }
    void markSent(qint64 bytes);

signals:
    void drained();
    void received(const QByteArray& message);

private:
    Request m_request;
    std::shared_ptr<Peer> m_peer;
    QList<std::pair<QByteArray, QByteArray>> m_headers;
    Response m_streamHead;
    qint64 m_unsent = 0;
    bool m_finished = false;
};

} // namespace ty::http
