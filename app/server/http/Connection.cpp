#include "app/server/http/Connection.h"

#include "app/server/http/BodySink.h"
#include "models/core/Background.h"
#include "models/core/Text.h"

#include <QPointer>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <boost/beast/websocket.hpp>

#include <deque>

namespace ty::http {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
using IoError = beast::error_code;

// One handler type for every operation keeps Beast's templates, and so the build, small.
using Step = std::function<void(IoError, size_t)>;

constexpr auto idleTimeout = 2min;
constexpr auto handshakeTimeout = 20s;
constexpr auto lingerTimeout = 5s;
constexpr std::uint32_t headerLimit = 256 << 10;

QByteArray bytesOf(beast::string_view text)
{
    return {text.data(), static_cast<qsizetype>(text.size())};
}

QByteArray headOf(const Response& response, const QByteArray& framing)
{
    const auto phrase = beast::http::obsolete_reason(static_cast<beast::http::status>(response.status));
    QByteArray head = "HTTP/1.1 " + QByteArray::number(response.status) + ' ' + bytesOf(phrase)
                      + "\r\nCache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\n"
                        "Trainyard-Version: " TRAINYARD_VERSION "\r\n";
    if (!response.contentType.isEmpty())
        head += "Content-Type: " + response.contentType + "\r\n";
    for (const auto& [name, value] : response.headers)
        head += name + ": " + value + "\r\n";
    return head + framing + "\r\n";
}

/// Apart from the functions of Peer, which post to it, everything here runs on the network thread.
class Connection : public Peer, public std::enable_shared_from_this<Connection> {
public:
    Connection(Socket socket, asio::ssl::context* tls, const Handlers& handlers, QObject& mainThread)
        : m_socket(std::move(socket)), m_stream(m_socket, tls), m_deadline(m_socket.get_executor()),
          m_handlers(handlers), m_mainThread(mainThread)
    {
        IoError ignored;
        std::ignore = m_socket.set_option(asio::ip::tcp::no_delay(true), ignored);
        m_buffer.reserve(m_chunk.size());
    }

    void begin()
    {
        closeAfter(handshakeTimeout);
        m_stream.shakeHands([self = shared_from_this()](IoError error) {
            if (error)
                self->close();
            else
                self->readRequest();
        });
    }

    void readRequest()
    {
        m_request = {};
        m_mode = Mode::Single;
        m_ending = m_keepAlive = false;
        m_parser.emplace();
        m_parser->header_limit(headerLimit);
        m_parser->body_limit(std::numeric_limits<std::uint64_t>::max());
        closeAfter(idleTimeout);
        beast::http::async_read_header(
            m_stream, m_buffer, *m_parser, step([this](IoError error, size_t) {
                if (!error)
                    admit();
                else if (m_parser->got_some() && m_socket.is_open())
                    answer(Response::problem(
                        {ErrorCode::Malformed,
                         Tr::tr("The request is not valid HTTP: %1.").arg(fromUtf8(error.message()))}));
                else
                    close();
            }));
    }

    void respond(const Response& response) override
    {
        post([this, response] { answer(response); });
    }

    void beginStream(const Response& head) override
    {
        post([this, head] {
            m_mode = Mode::Stream;
            m_keepAlive = false;
            write(headOf(head, "Transfer-Encoding: chunked\r\nConnection: close\r\n"));
            discardInput();
        });
    }

    void acceptWebSocket() override
    {
        post([this] {
            m_mode = Mode::WebSocket;
            m_writing = true;
            m_webSocket.emplace(m_stream);
            m_webSocket->binary(true);
            m_webSocket->read_message_max(4 << 20);
            m_webSocket->async_accept(m_parser->get(), [this, self = shared_from_this()](IoError error) {
                if (error) {
                    close();
                    return;
                }
                readMessage();
                writeNext();
            });
        });
    }

    void send(const QByteArray& bytes) override
    {
        post([this, bytes] {
            // In three parts, so that bytes which go to many clients are in memory once.
            if (m_mode == Mode::Stream) {
                m_outbox.emplace_back(QByteArray::number(bytes.size(), 16) + "\r\n", 0);
                m_outbox.emplace_back(bytes, bytes.size());
                write(QByteArrayLiteral("\r\n"));
            } else {
                write(bytes, bytes.size());
            }
        });
    }

    void receive() override
    {
        post([this] { readMessage(); });
    }
    void abort() override
    {
        post([this] { close(); });
    }

    void finish() override
    {
        post([this] {
            m_ending = true;
            if (m_mode == Mode::Stream)
                write("0\r\n\r\n");
            else if (!m_writing)
                writeNext();
        });
    }

private:
    enum class Mode { Single, Stream, WebSocket };

    Step step(Step next)
    {
        return [self = shared_from_this(), next = std::move(next)](IoError error, size_t count) { next(error, count); };
    }

    void post(std::function<void()> work)
    {
        asio::post(m_socket.get_executor(), [self = shared_from_this(), work = std::move(work)] { work(); });
    }

    void tellExchange(std::function<void(Exchange&)> news)
    {
        onThreadOf(&m_mainThread, [exchange = m_exchange, news = std::move(news)] {
            if (exchange && *exchange)
                news(**exchange);
        });
    }

    void closeAfter(std::chrono::seconds limit)
    {
        m_deadline.expires_after(limit);
        m_deadline.async_wait([weak = weak_from_this()](IoError cancelled) {
            if (const auto self = weak.lock(); self && !cancelled)
                self->close();
        });
    }

    void admit()
    {
        const auto& header = m_parser->get();
        m_request.method = bytesOf(header.method_string());
        m_request.setTarget(bytesOf(header.target()));
        m_request.wantsWebSocket = beast::websocket::is_upgrade(header);
        IoError isGone;
        m_request.peer = fromUtf8(m_socket.remote_endpoint(isGone).address().to_string());
        for (const auto& field : header)
            m_request.headers.insert(bytesOf(field.name_string()).toLower(), bytesOf(field.value()));

        const Result<> begun = m_handlers.admit(m_request).and_then(
            [this](const BodyRule& rule) { return m_body.begin(rule, m_parser->content_length().value_or(0)); });
        if (!begun) {
            answer(Response::problem(begun.error()));
            return;
        }
        if (m_request.headers.value("expect").toLower() == "100-continue")
            write("HTTP/1.1 100 Continue\r\n\r\n");
        readBody();
    }

    void readBody()
    {
        if (m_parser->is_done()) {
            dispatch();
            return;
        }
        closeAfter(idleTimeout);
        m_parser->get().body().data = m_chunk.data();
        m_parser->get().body().size = m_chunk.size();
        beast::http::async_read_some(
            m_stream, m_buffer, *m_parser, step([this](IoError error, size_t) {
                if (error && error != beast::http::error::need_buffer)
                    close();
                else if (const Result<> kept = m_body.take(
                             {m_chunk.data(), static_cast<qsizetype>(m_chunk.size() - m_parser->get().body().size)});
                         !kept)
                    answer(Response::problem(kept.error()));
                else
                    readBody();
            }));
    }

    void dispatch()
    {
        m_deadline.cancel();
        // Qt's WebSocket learns of a refusal only when the connection closes.
        m_keepAlive = m_parser->keep_alive() && !m_request.wantsWebSocket;
        m_body.finishInto(m_request);
        m_exchange = std::make_shared<QPointer<Exchange>>();
        onThreadOf(&m_mainThread, [self = shared_from_this(), exchange = m_exchange, request = m_request] {
            *exchange = new Exchange(request, self, &self->m_mainThread);
            self->m_handlers.handle(**exchange);
        });
        // A client that hangs up while it waits cancels its work, such as a search of a large log.
        m_socket.async_wait(Socket::wait_read, [this, self = shared_from_this(), exchange = m_exchange](IoError error) {
            const bool waiting = !error && exchange == m_exchange && m_mode == Mode::Single && !m_ending;
            if (waiting && m_request.method == "GET" && m_socket.available(error) == 0)
                close();
        });
    }

    void answer(const Response& given)
    {
        const Response response = given.error ? m_handlers.reword(m_request, given) : given;
        QByteArray framing = m_keepAlive ? "" : "Connection: close\r\n";
        if (response.status != 204)
            framing += "Content-Length: " + QByteArray::number(response.body.size()) + "\r\n";
        m_ending = true;
        m_exchange.reset();
        closeAfter(idleTimeout);
        write(headOf(response, framing) + (m_request.method == "HEAD" ? QByteArray() : response.body));
    }

    void write(const QByteArray& bytes, qint64 payload = 0)
    {
        m_outbox.emplace_back(bytes, payload);
        if (!m_writing)
            writeNext();
    }

    void writeNext()
    {
        m_writing = !m_outbox.empty();
        if (!m_writing) {
            if (m_ending)
                endAnswer();
            return;
        }
        std::vector<asio::const_buffer> parts;
        qint64 payload = 0;
        for (auto part = m_outbox.begin(); part != m_outbox.end() && parts.size() < (m_webSocket ? 1 : 48); ++part) {
            parts.emplace_back(part->first.constData(), part->first.size());
            payload += part->second;
        }
        const Step written = step([this, payload, count = std::ssize(parts)](IoError error, size_t) {
            if (error) {
                close();
                return;
            }
            if (payload > 0)
                tellExchange([payload](Exchange& exchange) { exchange.markSent(payload); });
            m_outbox.erase(m_outbox.begin(), m_outbox.begin() + count);
            writeNext();
        });
        if (m_webSocket)
            m_webSocket->async_write(parts.front(), written);
        else
            asio::async_write(m_stream, parts, written);
    }

    void endAnswer()
    {
        if (m_mode == Mode::Single && m_keepAlive) {
            readRequest();
            return;
        }
        closeAfter(lingerTimeout);
        if (m_webSocket) {
            m_writing = true;
            m_webSocket->async_close(beast::websocket::close_code::normal,
                                     [self = shared_from_this()](IoError) { self->close(); });
            return;
        }
        // Closing with unread input would reset the connection, and the client would never see the refusal.
        IoError ignored;
        std::ignore = m_socket.shutdown(Socket::shutdown_send, ignored);
        if (m_mode == Mode::Single)
            discardInput();
    }

    void discardInput()
    {
        m_socket.async_read_some(asio::buffer(m_chunk), step([this](IoError error, size_t) {
                                     if (error)
                                         close();
                                     else
                                         discardInput();
                                 }));
    }

    void readMessage()
    {
        if (!m_webSocket || m_ending)
            return;
        m_buffer.clear();
        m_webSocket->async_read(m_buffer, step([this](IoError error, size_t count) {
                                    if (error) {
                                        close();
                                        return;
                                    }
                                    const QByteArray message(static_cast<const char*>(m_buffer.data().data()),
                                                             static_cast<qsizetype>(count));
                                    tellExchange([message](Exchange& exchange) { emit exchange.received(message); });
                                }));
    }

    void close()
    {
        IoError ignored;
        std::ignore = m_socket.close(ignored);
        m_deadline.cancel();
        m_body.discard();
        tellExchange([](Exchange& exchange) { exchange.deleteLater(); });
    }

    Socket m_socket;
    Stream m_stream;
    asio::steady_timer m_deadline;
    const Handlers& m_handlers;
    QObject& m_mainThread;
    beast::flat_buffer m_buffer;
    std::array<char, 64 << 10> m_chunk{};
    std::optional<beast::http::request_parser<beast::http::buffer_body>> m_parser;
    std::optional<beast::websocket::stream<Stream&, false>> m_webSocket;
    Request m_request;
    BodySink m_body;
    std::shared_ptr<QPointer<Exchange>> m_exchange; ///< The pointer inside is for the main thread only.
    std::deque<std::pair<QByteArray, qint64>> m_outbox;
    Mode m_mode = Mode::Single;
    bool m_writing = false;
    bool m_ending = false;
    bool m_keepAlive = false;
};

} // namespace

void serveConnection(Socket socket, asio::ssl::context* tls, const Handlers& handlers, QObject& mainThread)
{
    std::make_shared<Connection>(std::move(socket), tls, handlers, mainThread)->begin();
}

} // namespace ty::http
