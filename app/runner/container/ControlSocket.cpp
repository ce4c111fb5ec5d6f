#include "app/runner/container/ControlSocket.h"

#include <cstring>
#include <fcntl.h>
#include <sys/socket.h>

namespace ty::runner {
namespace {

/// `join` is bind or connect. The folder is named by a descriptor, since an address holds only 107 bytes.
sys::File socketIn(const run::RunFolder& folder, sys::SocketCall join)
{
    const sys::File place = sys::File::open(folder.path, O_PATH);
    return sys::localSocket("/proc/self/fd/" + std::to_string(place.fd()) + "/lifeline", join,
                            "The runner and its container could not be connected");
}

/// One byte with two descriptors attached.
struct Parcel {
    using Numbers = std::array<int, 2>;

    char byte = 0;
    iovec content = {&byte, 1};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(Numbers))> control{};
    msghdr header = {
        .msg_iov = &content, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};

    cmsghdr* attachment() { return reinterpret_cast<cmsghdr*>(control.data()); }
};

} // namespace

sys::File ControlSocket::listen(const run::RunFolder& folder)
{
    sys::File listener = socketIn(folder, ::bind);
    ::listen(listener.fd(), 1);
    return listener;
}

ControlSocket ControlSocket::accept(const sys::File& listener, const Descriptors& descriptors)
{
    ControlSocket connected;
    connected.m_socket = sys::File(::accept4(listener.fd(), nullptr, nullptr, SOCK_CLOEXEC));
    const Parcel::Numbers numbers{descriptors[0].fd(), descriptors[1].fd()};
    Parcel parcel;
    *parcel.attachment() = {.cmsg_len = CMSG_LEN(sizeof numbers), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    std::memcpy(CMSG_DATA(parcel.attachment()), numbers.data(), sizeof numbers);
    ::sendmsg(connected.fd(), &parcel.header, MSG_NOSIGNAL);
    return connected;
}

ControlSocket ControlSocket::connect(const run::RunFolder& folder, Descriptors& descriptors)
{
    ControlSocket connected;
    connected.m_socket = socketIn(folder, ::connect);
    Parcel::Numbers numbers{};
    Parcel parcel;
    if (::recvmsg(connected.fd(), &parcel.header, MSG_CMSG_CLOEXEC) != 1
        || parcel.attachment()->cmsg_len != CMSG_LEN(sizeof numbers))
        throw std::runtime_error("The runner outside the container has gone.");
    std::memcpy(numbers.data(), CMSG_DATA(parcel.attachment()), sizeof numbers);
    descriptors = {sys::File(numbers[0]), sys::File(numbers[1])};
    return connected;
}

pid_t ControlSocket::peer() const
{
    ucred credentials = {};
    socklen_t size = sizeof credentials;
    return ::getsockopt(fd(), SOL_SOCKET, SO_PEERCRED, &credentials, &size) == 0 ? credentials.pid : 0;
}

void ControlSocket::send(Message message) const
{
    ::send(fd(), &message, sizeof message, MSG_NOSIGNAL | MSG_DONTWAIT);
}

std::optional<ControlSocket::Message> ControlSocket::receive()
{
    Message message;
    ssize_t count = ::recv(fd(), &message, sizeof message, MSG_DONTWAIT);
    // An end that closes with messages unread causes one error, and its own last messages come after that.
    if (count < 0 && errno == ECONNRESET)
        count = ::recv(fd(), &message, sizeof message, MSG_DONTWAIT);
    if (count == sizeof message)
        return message;
    if (count >= 0 || errno != EAGAIN)
        m_socket = {};
    return std::nullopt;
}

} // namespace ty::runner
