#pragma once

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/beast/core/buffers_prefix.hpp>
#include <boost/beast/websocket/teardown.hpp>

#include <optional>

namespace ty::http {

using Socket = boost::asio::basic_stream_socket<boost::asio::ip::tcp, boost::asio::io_context::executor_type>;

// NOLINTBEGIN(readability-identifier-naming): the names are those that Asio asks of a stream.

/// A socket with or without TLS, as one type, so that Beast's templates are built once.
class Stream {
public:
    using executor_type = Socket::executor_type;
    using Done = std::function<void(boost::system::error_code)>;

    Stream(Socket& socket, boost::asio::ssl::context* tls) : m_socket(socket)
    {
        if (tls)
            m_tls.emplace(socket, *tls);
    }

    executor_type get_executor() { return m_socket.get_executor(); }
    Socket& next_layer() { return m_socket; }

    void shakeHands(const Done& done)
    {
        if (m_tls)
            m_tls->async_handshake(boost::asio::ssl::stream_base::server, done);
        else
            done({});
    }

    template <class Buffers, class Handler>
    void async_read_some(const Buffers& buffers, Handler&& handler)
    {
        const auto first = boost::beast::buffers_front(buffers);
        const Moved moved = erased(std::forward<Handler>(handler));
        if (m_tls)
            m_tls->async_read_some(boost::asio::mutable_buffer(first), moved);
        else
            m_socket.async_read_some(boost::asio::mutable_buffer(first), moved);
    }

    template <class Buffers, class Handler>
    void async_write_some(const Buffers& buffers, Handler&& handler)
    {
        std::vector<boost::asio::const_buffer> parts(boost::asio::buffer_sequence_begin(buffers),
                                                     boost::asio::buffer_sequence_end(buffers));
        const Moved moved = erased(std::forward<Handler>(handler));
        if (m_tls)
            m_tls->async_write_some(parts, moved);
        else
            m_socket.async_write_some(parts, moved);
    }

private:
    using Moved = std::function<void(boost::system::error_code, size_t)>;

    template <class Handler>
    static Moved erased(Handler&& handler)
    {
        return [held = std::make_shared<std::decay_t<Handler>>(std::forward<Handler>(handler))](
                   boost::system::error_code error, size_t count) { (*held)(error, count); };
    }

    Socket& m_socket;
    std::optional<boost::asio::ssl::stream<Socket&>> m_tls;
};

/// A WebSocket's own closing frames have said all that TLS's would.
template <class Handler>
void async_teardown(boost::beast::role_type role, Stream& stream, Handler&& handler)
{
    boost::beast::websocket::async_teardown(role, stream.next_layer(), std::forward<Handler>(handler));
}

// NOLINTEND(readability-identifier-naming)

} // namespace ty::http
