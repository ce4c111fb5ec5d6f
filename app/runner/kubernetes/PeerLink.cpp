#include "app/runner/kubernetes/PeerLink.h"

#include "app/common/protocol/Frames.h"
#include "app/runner/kubernetes/Network.h"

#include <algorithm>
#include <unistd.h>

namespace ty::runner {
namespace {

// What a message is called, if it is no file.
constexpr const char* greeting = "hello";
constexpr const char* allThere = "go";
constexpr std::string_view mailPrefix = "mail/";

void writeOnce(const fs::path& path, const std::string& bytes)
{
    std::error_code showsBelow;
    fs::create_directories(path.parent_path(), showsBelow);
    if (!sys::exists(path))
        sys::writeAtomically(path, bytes, sys::IfExists::Fail);
}

} // namespace

run::RunFolder presentFolderOf(const run::PodPlan& plan, const std::string& task)
{
    for (int attempt = plan.launch.attempt;; ++attempt) {
        const run::RunFolder folder{run::RunFolder{plan.folder}.attempts() + '/' + std::to_string(attempt) + '/'
                                    + task};
        const auto result = run::read<run::TaskResult>(folder.result());
        if (!result || !result->restarts)
            return folder;
    }
}

PeerLink::PeerLink(const run::PodPlan& plan)
    : m_plan(plan), m_attempts(run::RunFolder{plan.folder}.attempts()),
      m_key(sys::readSmallFile(run::pod::teamKey).value_or("")), m_oldestOpenAttempt(plan.launch.attempt),
      m_isComplete(plan.hosts.empty())
{
    if (leads() && !m_isComplete)
        m_listener = listenOn(run::pod::teamPort);
}

void PeerLink::proceed()
{
    if (m_plan.hosts.empty())
        return;
    if (!m_isComplete)
        meet();
    if (m_isComplete) {
        publishFiles();
        forwardMail();
    }
    for (Peer& peer : m_peers)
        exchange(peer);
    for (const Peer& peer : m_peers) {
        if (peer.isGone && m_isComplete && !peer.task.empty())
            noteLoss(peer);
    }
    std::erase_if(m_peers, [](const Peer& peer) { return peer.isGone; });
}

bool PeerLink::isSettled() const
{
    return std::ranges::all_of(m_peers, [](const Peer& peer) { return peer.unsent.empty(); });
}

/// A pod greets the first one only once it can find all others, so no task starts into a failing look-up.
void PeerLink::meet()
{
    while (m_resolved < m_plan.hosts.size() && !addressOfHost(m_plan.hosts[m_resolved]).empty())
        ++m_resolved;
    if (m_resolved < m_plan.hosts.size())
        return;

    if (leads()) {
        while (sys::File socket = acceptFrom(m_listener))
            m_peers.push_back({std::move(socket)});
        const auto known = std::ranges::count_if(m_peers, [](const Peer& peer) { return !peer.task.empty(); });
        m_isComplete = known + 1 == std::ssize(m_plan.hosts);
        if (m_isComplete) {
            m_listener = {};
            std::erase_if(m_peers, [](const Peer& peer) { return peer.task.empty(); });
            send(allThere, {});
        }
    } else if (m_peers.empty()) {
        if (sys::File socket = dial(addressOfHost(m_plan.hosts.front()), run::pod::teamPort)) {
            m_peers.push_back({std::move(socket), m_plan.launch.team.front().name});
            send(greeting, m_key + m_plan.launch.task);
        }
    }
}

void PeerLink::exchange(Peer& peer)
{
    peer.unsent.erase(0, sys::writeAll(peer.socket.fd(), peer.unsent));
    std::int64_t count = 1;
    while (count > 0 && peer.received.size() < (1 << 20))
        count = sys::readSome(peer.socket.fd(), peer.received);
    while (const std::optional<run::Frame> frame = run::takeFrame(peer.received)) {
        const size_t end = std::min(frame->bytes.find('\n'), frame->bytes.size());
        take(peer, frame->bytes.substr(0, end), frame->bytes.substr(std::min(end + 1, frame->bytes.size())));
    }
    peer.isGone |= count == 0 || peer.received.size() >= (1 << 20);
}

void PeerLink::take(Peer& from, const std::string& name, const std::string& bytes)
{
    if (from.task.empty()) {
        if (name == greeting && !m_key.empty() && bytes.starts_with(m_key))
            from.task = bytes.substr(m_key.size());
        from.isGone |= from.task.empty();
    } else if (name == allThere) {
        m_isComplete = true;
    } else if (name.starts_with(mailPrefix)) {
        writeOnce(fs::path(run::pod::mailbox) / name.substr(mailPrefix.size()), bytes);
    } else if (const run::RunFolder folder{fs::path(m_attempts + '/' + name).parent_path()};
               m_attempts + '/' + name == folder.wish()) {
        writeOnce(folder.verdict(), bytes);
    } else {
        writeOnce(m_attempts + '/' + name, bytes);
        m_published.insert(name);
        if (leads())
            send(name, bytes);
    }
}

/// All messages pass through the first pod, so the others take its loss for the loss of every task.
void PeerLink::noteLoss(const Peer& peer)
{
    for (const run::Member& member : m_plan.launch.team) {
        const run::RunFolder folder = presentFolderOf(m_plan, member.name);
        if (member.name == m_plan.launch.task || (leads() && member.name != peer.task) || sys::exists(folder.result()))
            continue;
        writeOnce(folder.lost(), {});
        if (leads())
            send(folder.lost().substr(m_attempts.size() + 1), {});
    }
    if (!leads())
        writeOnce(presentFolderOf(m_plan, m_plan.launch.task).verdict(), run::serialize(run::Verdict{}));
}

void PeerLink::publishFiles()
{
    for (int attempt = m_oldestOpenAttempt;; ++attempt) {
        const run::RunFolder own{m_attempts + '/' + std::to_string(attempt) + '/' + m_plan.launch.task};
        if (!sys::exists(own.path))
            return;
        const bool isOver = sys::exists(own.result());
        for (const std::string& path :
             {own.claim(), own.ready(), leads() ? own.verdict() : own.wish(), own.exit(), own.lost(), own.result()}) {
            const std::string name = path.substr(m_attempts.size() + 1);
            if (const auto bytes = m_published.contains(name) ? std::nullopt : sys::readSmallFile(path)) {
                send(name, *bytes);
                m_published.insert(name);
            }
        }
        if (isOver && attempt == m_oldestOpenAttempt)
            ++m_oldestOpenAttempt;
    }
}

/// mpirun's commands go to the workers, and their exit codes come back. A letter's name is "ATTEMPT@HOST@ID".
void PeerLink::forwardMail()
{
    std::error_code noMailbox;
    for (const auto& entry : fs::directory_iterator(run::pod::mailbox, noMailbox)) {
        const fs::path& letter = entry.path();
        const std::string name = letter.filename();
        const size_t host = name.find('@') + 1;
        const auto bytes =
            letter.extension() == (leads() ? ".command" : ".exit") ? sys::readSmallFile(letter) : std::nullopt;
        if (bytes && ::unlink(letter.c_str()) == 0)
            send(std::string(mailPrefix) + name, *bytes, leads() ? name.substr(host, name.rfind('@') - host) : "");
    }
}

void PeerLink::send(const std::string& name, const std::string& bytes, const std::string& onlyTo)
{
    const std::string frame = run::encodeFrame(run::Channel::Input, name + '\n' + bytes);
    for (Peer& peer : m_peers) {
        if (onlyTo.empty() || peer.task == onlyTo)
            peer.unsent += frame;
    }
}

} // namespace ty::runner
