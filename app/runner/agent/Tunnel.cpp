#include "app/common/system/ProcessScope.h"
#include "app/runner/Verbs.h"

#include "app/runner/supervisor/Activity.h"
#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <fstream>
#include <iterator>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sched.h>
#include <sstream>
#include <thread>
#include <unistd.h>

namespace ty::runner {
namespace {

/// The address as /proc/net/tcp and tcp6 have it: hexadecimal, in words of the machine's byte order.
std::optional<std::string> listeningAddress(pid_t pid, int port)
{
    std::vector<std::string> files = sys::openFilesOf(pid);
    std::erase_if(files, [](const std::string& file) { return !file.starts_with("socket:"); });
    for (const char* table : {"/net/tcp", "/net/tcp6"}) {
        std::ifstream rows(files.empty() ? "" : sys::procPath(pid) + table);
        for (std::string row; std::getline(rows, row);) {
            std::istringstream text(row);
            const std::vector<std::string> words{std::istream_iterator<std::string>(text), {}};
            if (words.size() > 9 && words[3] == "0A"
                && std::stoi(words[1].substr(words[1].find(':') + 1), nullptr, 16) == port
                && std::ranges::count(files, "socket:[" + words[9] + ']') > 0)
                return words[1].substr(0, words[1].find(':'));
        }
    }
    return std::nullopt;
}

void joinNetworkOf(pid_t pid)
{
    const std::string theirs = sys::procPath(pid) + "/ns/";
    if (fs::equivalent(theirs + "net", "/proc/self/ns/net"))
        return;
    for (const std::string kind : {"user", "net"}) {
        if (!fs::equivalent(theirs + kind, "/proc/self/ns/" + kind)
            && ::setns(sys::File::open(theirs + kind, O_RDONLY).fd(), 0) != 0)
            sys::throwLastError("Its network could not be joined");
    }
}

/// Linux takes the address "any" for this computer.
sys::File connectTo(const std::string& address, int port)
{
    std::array<std::uint32_t, 4> words{};
    for (size_t i = 0; i < address.size() / 8; ++i)
        words.at(i) = std::stoul(address.substr(i * 8, 8), nullptr, 16);
    const bool isShort = address.size() == 8;
    const sockaddr_in four = {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {words[0]}};
    sockaddr_in6 six = {.sin6_family = AF_INET6, .sin6_port = htons(port)};
    std::memcpy(&six.sin6_addr, words.data(), sizeof words);
    sys::File socket(::socket(isShort ? AF_INET : AF_INET6, SOCK_STREAM | SOCK_CLOEXEC, 0));
    const auto* place = isShort ? reinterpret_cast<const sockaddr*>(&four) : reinterpret_cast<const sockaddr*>(&six);
    if (::connect(socket.fd(), place, isShort ? sizeof four : sizeof six) != 0)
        sys::throwLastError("The port could not be reached");
    const int on = 1;
    ::setsockopt(socket.fd(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    return socket;
}

[[noreturn]] void copyUntilTheEnd(int from, int to, const std::string& activityFile)
{
    ActivityReport activity(activityFile);
    for (std::string bytes; sys::readSome(from, bytes) > 0 && sys::writeAll(to, bytes) == bytes.size();) {
        activity.report();
        bytes.clear();
    }
    ::_exit(0);
}

} // namespace

int serveTunnel(std::uint64_t marker, int port, const std::string& activityFile)
{
    for (const pid_t pid : sys::ProcessScope{marker}.livingMembers()) {
        if (const std::optional<std::string> address = listeningAddress(pid, port)) {
            joinNetworkOf(pid);
            const sys::File socket = connectTo(*address, port);
            std::signal(SIGPIPE, SIG_IGN);
            std::thread(copyUntilTheEnd, STDIN_FILENO, socket.fd(), activityFile).detach();
            copyUntilTheEnd(socket.fd(), STDOUT_FILENO, {});
        }
    }
    throw std::runtime_error("No process of the job listens on port " + std::to_string(port) + '.');
}

} // namespace ty::runner
