#include "app/runner/kubernetes/Network.h"

#include <array>
#include <cstring>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <resolv.h>
#include <sys/socket.h>

namespace ty::runner {
namespace {

void setOption(const sys::File& socket, int level, int option, int value)
{
    ::setsockopt(socket.fd(), level, option, &value, sizeof value);
}

/// A peer counts as dead after two minutes of silence.
sys::File tuned(sys::File socket)
{
    sys::setNonBlocking(socket.fd());
    setOption(socket, SOL_SOCKET, SO_KEEPALIVE, 1);
    for (const auto& [option, value] :
         {std::pair(TCP_NODELAY, 1), {TCP_KEEPIDLE, 30}, {TCP_KEEPINTVL, 10}, {TCP_USER_TIMEOUT, 120'000}})
        setOption(socket, IPPROTO_TCP, option, value);
    return socket;
}

/// Calls connect() or bind().
template <class Call>
sys::File socketAt(const std::string& address, int port, Call call)
{
    sockaddr_in four = {.sin_family = AF_INET, .sin_port = htons(port)};
    sockaddr_in6 six = {.sin6_family = AF_INET6, .sin6_port = htons(port)};
    const bool isShort = address.size() == sizeof four.sin_addr;
    std::memcpy(isShort ? static_cast<void*>(&four.sin_addr) : &six.sin6_addr, address.data(), address.size());

    sys::File socket(::socket(isShort ? AF_INET : AF_INET6, SOCK_STREAM | SOCK_CLOEXEC, 0));
    const timeval timeout = {.tv_sec = 2};
    ::setsockopt(socket.fd(), SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
    setOption(socket, IPPROTO_IPV6, IPV6_V6ONLY, 0);
    const auto* place = isShort ? reinterpret_cast<const sockaddr*>(&four) : reinterpret_cast<const sockaddr*>(&six);
    if (call(socket.fd(), place, isShort ? sizeof four : sizeof six) == 0)
        return tuned(std::move(socket));
    return sys::File();
}

} // namespace

std::string addressOfHost(const std::string& host)
{
    for (const auto& [type, size] : {std::pair(ns_t_a, NS_INADDRSZ), {ns_t_aaaa, NS_IN6ADDRSZ}}) {
        std::array<unsigned char, NS_PACKETSZ> reply{};
        const int length =
            std::min<int>(::res_search(host.c_str(), ns_c_in, type, reply.data(), NS_PACKETSZ), NS_PACKETSZ);
        // The header, the question, and then the first answer: a name, ten bytes that end in a size, and the address.
        int at = NS_HFIXEDSZ;
        for (const int fixed : {NS_QFIXEDSZ, NS_RRFIXEDSZ})
            at += at < length ? std::max(::dn_skipname(&reply.at(at), reply.data() + length), 0) + fixed : 0;
        if (at + size <= length && reply.at(at - 1) == size)
            return {reply.begin() + at, reply.begin() + at + size};
    }
    return {};
}

sys::File listenOn(int port)
{
    for (const size_t size : {NS_IN6ADDRSZ, NS_INADDRSZ}) {
        if (sys::File socket = socketAt(std::string(size, '\0'), port, ::bind); ::listen(socket.fd(), SOMAXCONN) == 0)
            return socket;
    }
    sys::throwLastError("The other pods cannot be listened for");
}

sys::File acceptFrom(const sys::File& listener)
{
    sys::File socket(::accept4(listener.fd(), nullptr, nullptr, SOCK_CLOEXEC));
    return socket ? tuned(std::move(socket)) : sys::File();
}

sys::File dial(const std::string& address, int port)
{
    return address.empty() ? sys::File() : socketAt(address, port, ::connect);
}

} // namespace ty::runner
