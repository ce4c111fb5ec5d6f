#include "app/common/protocol/AccountAgent.h"

#include <array>
#include <charconv>
#include <csignal>
#include <cstring>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ty::run {
namespace {

using Deadline = std::chrono::steady_clock::time_point;
constexpr std::uint32_t longestMessage = 64 << 20;

/// A message is its length, and then each word with its length before it. A file travels with the first byte.
bool sendWords(int socket, const std::vector<std::string>& words, const sys::File& file)
{
    const auto withLength = [](const std::string& bytes) {
        const auto length = static_cast<std::uint32_t>(bytes.size());
        return std::string(reinterpret_cast<const char*>(&length), sizeof length) + bytes;
    };
    std::string bytes;
    for (const std::string& word : words)
        bytes += withLength(word);
    bytes = withLength(bytes);

    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
    for (size_t sent = 0; sent < bytes.size();) {
        iovec rest = {bytes.data() + sent, bytes.size() - sent};
        msghdr message = {.msg_iov = &rest, .msg_iovlen = 1};
        if (const int fd = file.fd(); file && sent == 0) {
            message.msg_control = control.data();
            message.msg_controllen = control.size();
            *CMSG_FIRSTHDR(&message) = {CMSG_LEN(sizeof fd), SOL_SOCKET, SCM_RIGHTS};
            std::memcpy(CMSG_DATA(CMSG_FIRSTHDR(&message)), &fd, sizeof fd);
        }
        ssize_t count = ::sendmsg(socket, &message, MSG_NOSIGNAL);
        if (count < 0 && errno == ENOTSOCK)
            count = ::write(socket, rest.iov_base, rest.iov_len);
        if (count < 0 && errno != EINTR)
            return false;
        sent += std::max<ssize_t>(count, 0);
    }
    return true;
}

bool receiveBytes(int socket, void* place, size_t size, sys::File& file, Deadline deadline)
{
    for (size_t done = 0; done < size;) {
        if (std::chrono::steady_clock::now() > deadline)
            return false;
        if (pollfd wait = {socket, POLLIN, 0}; ::poll(&wait, 1, deadline == Deadline::max() ? -1 : 200) <= 0)
            continue;
        // Room for exactly one descriptor. The kernel closes any more.
        alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
        iovec rest = {static_cast<char*>(place) + done, size - done};
        msghdr message = {
            .msg_iov = &rest, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = CMSG_LEN(sizeof(int))};
        ssize_t count = ::recvmsg(socket, &message, MSG_CMSG_CLOEXEC);
        if (count < 0 && errno == ENOTSOCK)
            count = ::read(socket, rest.iov_base, rest.iov_len);
        if (count <= 0)
            return false;
        if (const cmsghdr* header = CMSG_FIRSTHDR(&message); header && header->cmsg_type == SCM_RIGHTS) {
            int fd = -1;
            std::memcpy(&fd, CMSG_DATA(header), sizeof fd);
            file = sys::File(fd);
        }
        done += count;
    }
    return true;
}

std::optional<Reply> receiveWords(int socket, Deadline deadline)
{
    Reply message;
    std::uint32_t length = 0;
    if (!receiveBytes(socket, &length, sizeof length, message.file, deadline) || length > longestMessage)
        return std::nullopt;
    std::string bytes(length, '\0');
    if (!receiveBytes(socket, bytes.data(), length, message.file, deadline))
        return std::nullopt;
    for (size_t at = 0; at + sizeof length <= bytes.size(); at += sizeof length + length) {
        std::memcpy(&length, bytes.data() + at, sizeof length);
        message.words.push_back(bytes.substr(at + sizeof length, length));
    }
    return message.words.empty() ? std::nullopt : std::optional(std::move(message));
}

} // namespace

std::int64_t Reply::number(size_t index) const
{
    std::int64_t value = 0;
    if (index < words.size())
        std::from_chars(words[index].data(), words[index].data() + words[index].size(), value);
    return value;
}

std::optional<Reply> askAccountAgent(const sys::File& socket, const Request& request, std::chrono::seconds timeout)
{
    const timeval limit = {timeout.count(), 0};
    ::setsockopt(socket.fd(), SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
    std::vector<std::string> words{std::to_string(static_cast<int>(request.verb)), std::to_string(request.number),
                                   request.path, request.text};
    words.insert(words.end(), request.words.begin(), request.words.end());
    if (!sendWords(socket.fd(), words, {}))
        return std::nullopt;
    std::optional<Reply> reply = receiveWords(socket.fd(), std::chrono::steady_clock::now() + timeout);
    if (reply) {
        reply->error = static_cast<int>(reply->number(reply->words.size() - 1));
        reply->words.pop_back();
    }
    return reply;
}

int serveAsAccountAgent(int output, const std::function<Reply(const Request&)>& answer)
{
    ::umask(022);
    while (const std::optional<Reply> asked = receiveWords(STDIN_FILENO, Deadline::max())) {
        Reply reply = answer({static_cast<Verb>(asked->number(0)),
                              asked->words.at(2),
                              asked->number(1),
                              asked->words.at(3),
                              {asked->words.begin() + 4, asked->words.end()}});
        reply.words.push_back(std::to_string(reply.error));
        if (!sendWords(output, reply.words, reply.file))
            return 1;
    }
    return 0;
}

} // namespace ty::run
