#include "app/server/host/AccountAgentPool.h"

#include "models/core/Text.h"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ty::server {

AccountAgentPool::~AccountAgentPool()
{
    dismissIdle();
}

std::optional<run::Reply> AccountAgentPool::ask(const run::Request& request, std::chrono::seconds timeout, bool afresh)
{
    constexpr size_t mostIdle = 3;
    if (afresh)
        dismissIdle();
    AccountAgent agent = take();
    std::optional<run::Reply> reply = run::askAccountAgent(agent.socket, request, timeout);
    if (const std::scoped_lock lock(m_mutex); !reply) {
        m_complaint = fromUtf8(agent.complaints.readAt(0, 500)).simplified();
    } else if (m_idle.size() < mostIdle) {
        m_idle.push_back(std::move(agent));
        return reply;
    }
    dismiss(std::move(agent));
    return reply;
}

QString AccountAgentPool::complaint() const
{
    const std::scoped_lock lock(m_mutex);
    return m_complaint;
}

AccountAgentPool::AccountAgent AccountAgentPool::take()
{
    if (const std::scoped_lock lock(m_mutex); !m_idle.empty()) {
        AccountAgent idle = std::move(m_idle.back());
        m_idle.pop_back();
        return idle;
    }
    std::array ends{-1, -1};
    ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
    const sys::File far(ends[1]);
    AccountAgent agent{0, sys::File(ends[0]), sys::File::inMemory({})};

    std::vector<std::string> words;
    words.reserve(m_command.size());
    std::vector<char*> arguments;
    for (const QString& word : std::as_const(m_command))
        arguments.push_back(words.emplace_back(word.toStdString()).data());
    arguments.push_back(nullptr);

    posix_spawn_file_actions_t streams;
    ::posix_spawn_file_actions_init(&streams);
    ::posix_spawn_file_actions_adddup2(&streams, far.fd(), STDIN_FILENO);
    ::posix_spawn_file_actions_adddup2(&streams, m_answers == Answers::OnOutput ? far.fd() : agent.complaints.fd(),
                                       STDOUT_FILENO);
    ::posix_spawn_file_actions_adddup2(&streams, agent.complaints.fd(), STDERR_FILENO);
    if (const int error =
            ::posix_spawn(&agent.pid, arguments[0], &streams, nullptr, arguments.data(), &arguments.back()))
        sys::writeAll(agent.complaints.fd(),
                      words[0] + " could not be run: " + std::generic_category().message(error) + '.');
    ::posix_spawn_file_actions_destroy(&streams);
    return agent;
}

void AccountAgentPool::dismissIdle()
{
    const std::scoped_lock lock(m_mutex);
    for (AccountAgent& idle : std::exchange(m_idle, {}))
        dismiss(std::move(idle));
}

/// It ends when its socket closes, which may be after its pool has gone.
void AccountAgentPool::dismiss(AccountAgent agent)
{
    static std::mutex mutex;
    static auto& unreaped = *new std::vector<pid_t>; // Outlives every pool.
    const std::scoped_lock lock(mutex);
    std::erase_if(unreaped, [](pid_t pid) { return ::waitpid(pid, nullptr, WNOHANG) != 0; });
    if (agent.pid > 0)
        unreaped.push_back(agent.pid);
}

} // namespace ty::server
