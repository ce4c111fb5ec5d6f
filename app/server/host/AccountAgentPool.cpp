#include "app/server/host/AccountAgentPool.h"

#include "models/core/Text.h"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ty::server {

DeputyPool::~DeputyPool()
{
    dismissIdle();
}

std::optional<run::Reply> DeputyPool::ask(const run::Request& request, std::chrono::seconds patience, bool afresh)
{
    constexpr size_t mostIdle = 3;
    if (afresh)
        dismissIdle();
    Deputy deputy = take();
    std::optional<run::Reply> reply = run::askDeputy(deputy.socket, request, patience);
    if (const std::scoped_lock lock(m_mutex); !reply) {
        m_complaint = fromUtf8(deputy.complaints.readAt(0, 500)).simplified();
    } else if (m_idle.size() < mostIdle) {
        m_idle.push_back(std::move(deputy));
        return reply;
    }
    dismiss(std::move(deputy));
    return reply;
}

QString DeputyPool::complaint() const
{
    const std::scoped_lock lock(m_mutex);
    return m_complaint;
}

DeputyPool::Deputy DeputyPool::take()
{
    if (const std::scoped_lock lock(m_mutex); !m_idle.empty()) {
        Deputy idle = std::move(m_idle.back());
        m_idle.pop_back();
        return idle;
    }
    std::array ends{-1, -1};
    ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
    const sys::File far(ends[1]);
    Deputy deputy{0, sys::File(ends[0]), sys::File::inMemory({})};

    std::vector<std::string> words;
    words.reserve(m_command.size());
    std::vector<char*> arguments;
    for (const QString& word : std::as_const(m_command))
        arguments.push_back(words.emplace_back(word.toStdString()).data());
    arguments.push_back(nullptr);

    posix_spawn_file_actions_t streams;
    ::posix_spawn_file_actions_init(&streams);
    ::posix_spawn_file_actions_adddup2(&streams, far.fd(), STDIN_FILENO);
    ::posix_spawn_file_actions_adddup2(&streams, m_answers == Answers::OnOutput ? far.fd() : deputy.complaints.fd(),
                                       STDOUT_FILENO);
    ::posix_spawn_file_actions_adddup2(&streams, deputy.complaints.fd(), STDERR_FILENO);
    if (const int error =
            ::posix_spawn(&deputy.pid, arguments[0], &streams, nullptr, arguments.data(), &arguments.back()))
        sys::writeAll(deputy.complaints.fd(),
                      words[0] + " could not be run: " + std::generic_category().message(error) + '.');
    ::posix_spawn_file_actions_destroy(&streams);
    return deputy;
}

void DeputyPool::dismissIdle()
{
    const std::scoped_lock lock(m_mutex);
    for (Deputy& idle : std::exchange(m_idle, {}))
        dismiss(std::move(idle));
}

/// It ends when its socket closes, which may be after its pool has gone.
void DeputyPool::dismiss(Deputy deputy)
{
    static std::mutex mutex;
    static auto& unreaped = *new std::vector<pid_t>; // Outlives every pool.
    const std::scoped_lock lock(mutex);
    std::erase_if(unreaped, [](pid_t pid) { return ::waitpid(pid, nullptr, WNOHANG) != 0; });
    if (deputy.pid > 0)
        unreaped.push_back(deputy.pid);
}

} // namespace ty::server
