#include "app/server/http/HttpServer.h"

#include "app/server/http/Connection.h"
#include "models/core/Text.h"

#include <boost/asio/steady_timer.hpp>

#include "models/core/Units.h"
#include <fcntl.h>
#include <thread>

namespace ty::http {

namespace asio = boost::asio;

struct HttpServer::Network {
    explicit Network(Handlers given) : handlers(std::move(given)) {}

    void accept()
    {
        acceptor.async_accept([this](boost::system::error_code error, Socket socket) {
            if (!acceptor.is_open())
                return;
            if (error) { // Out of descriptors, most likely.
                pause.expires_after(100ms);
                pause.async_wait([this](boost::system::error_code) { accept(); });
                return;
            }
            ::fcntl(socket.native_handle(), F_SETFD, FD_CLOEXEC);
            serveConnection(std::move(socket), tls.get(), handlers, mainThread);
            accept();
        });
    }

    Handlers handlers;
    std::unique_ptr<asio::ssl::context> tls;
    asio::io_context context{1};
    QObject mainThread; ///< The parent of the exchanges, which must go before the context.
    asio::basic_socket_acceptor<asio::ip::tcp, asio::io_context::executor_type> acceptor{context.get_executor()};
    asio::steady_timer pause{context};
    std::thread thread;
};

HttpServer::HttpServer(Handlers handlers) : m_network(std::make_unique<Network>(std::move(handlers))) {}

HttpServer::~HttpServer()
{
    if (!m_network->thread.joinable())
        return;
    m_network->context.stop();
    m_network->thread.join();
    boost::system::error_code ignored;
    std::ignore = m_network->acceptor.close(ignored);
    m_network->context.restart();
    m_network->context.run_for(30ms);
}

Result<quint16> HttpServer::listen(const Endpoint& endpoint)
{
    try {
        if (!endpoint.certificates.isEmpty()) {
            asio::ssl::context& tls =
                *(m_network->tls = std::make_unique<asio::ssl::context>(asio::ssl::context::tls_server));
            SSL_CTX_set_min_proto_version(tls.native_handle(), TLS1_2_VERSION);
            tls.use_certificate_chain(asio::buffer(endpoint.certificates.toStdString()));
            tls.use_private_key(asio::buffer(endpoint.key.toStdString()), asio::ssl::context::pem);
            if (SSL_CTX_check_private_key(tls.native_handle()) != 1)
                return Error{ErrorCode::Invalid, Tr::tr("The key does not belong to the certificate.")};
        }
    } catch (const boost::system::system_error& error) {
        return Error{ErrorCode::Invalid,
                     Tr::tr("The certificate and its key cannot be used: %1.").arg(fromUtf8(error.code().message()))};
    }
    try {
        m_network->acceptor = {m_network->context.get_executor(),
                               {asio::ip::make_address(endpoint.address.toStdString()), endpoint.port}};
    } catch (const boost::system::system_error& error) {
        return Error{
            ErrorCode::Internal,
            Tr::tr("Port %1 could not be opened: %2.").arg(endpoint.port).arg(fromUtf8(error.code().message()))};
    }
    ::fcntl(m_network->acceptor.native_handle(), F_SETFD, FD_CLOEXEC);
    const quint16 bound = m_network->acceptor.local_endpoint().port();
    m_network->accept();
    m_network->thread = std::thread([this] { m_network->context.run(); });
    return bound;
}

} // namespace ty::http
