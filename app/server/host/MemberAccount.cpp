#include "app/server/host/MemberAccount.h"

#include "models/domain/Text.h"

#include <fcntl.h>
#include <pwd.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <QCoreApplication>
#include <QThread>

namespace ty::server {
namespace {

using namespace std::chrono_literals;

constexpr size_t mostIdle = 3;

Account::Facts factsOf(const QString& name, const DataFolder& data)
{
    passwd entry = {};
    passwd* found = nullptr;
    std::vector<char> room(64 * KiB);
    ::getpwnam_r(name.toUtf8(), &entry, room.data(), room.size(), &found);
    if (!found)
        return {.name = name};
    return {.name = name,
            .home = QString::fromUtf8(entry.pw_dir),
            .shell = QString::fromUtf8(entry.pw_shell),
            .runtimeFolder = QString("/run/user/%1").arg(entry.pw_uid),
            .storage = {data.members() + '/' + name}};
}

/// Everyone waits while the main thread does.
std::chrono::seconds patienceFor(run::Verb verb)
{
    if (QThread::currentThread() == qApp->thread())
        return 3s;
    using enum run::Verb;
    return verb == Remove || verb == Measure || verb == Find || verb == Checkpoints ? 30min : 20s;
}

} // namespace

MemberAccount::MemberAccount(const QString& name, const DataFolder& data, const QString& helperProgram)
    : Account(factsOf(name, data), {helperProgram, name})
{
}

std::optional<QString> MemberAccount::fault() const
{
    if (name().isEmpty())
        return Tr::tr("You have no Unix account here. An admin can map you to one.");
    if (ask({run::Verb::Inspect, "/"}).error == 0)
        return std::nullopt;
    const std::scoped_lock lock(m_mutex);
    return m_problem;
}

bool MemberAccount::isResting() const
{
    const std::scoped_lock lock(m_mutex);
    return !m_rest.hasExpired();
}

MemberAccount::Deputy MemberAccount::take(bool mustBeNew) const
{
    if (const std::scoped_lock lock(m_mutex); mustBeNew) { // What has befallen one has likely befallen the others.
        for (const Deputy& idle : std::exchange(m_idle, {}))
            m_unreaped.push_back(idle.pid);
    } else if (!m_idle.empty()) {
        Deputy idle = std::move(m_idle.back());
        m_idle.pop_back();
        return idle;
    }
    std::array ends{-1, -1};
    ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
    const sys::File far(ends[1]);
    Deputy deputy{0, sys::File(ends[0]), sys::File::inMemory({})};

    QByteArrayList words{runnerCommand().first().toUtf8(), name().toUtf8(), "deputy"};
    const std::array<char*, 4> arguments{words[0].data(), words[1].data(), words[2].data(), nullptr};
    posix_spawn_file_actions_t streams;
    ::posix_spawn_file_actions_init(&streams);
    ::posix_spawn_file_actions_adddup2(&streams, far.fd(), STDIN_FILENO);
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
        ::posix_spawn_file_actions_adddup2(&streams, deputy.complaints.fd(), stream);
    if (const int error = ::posix_spawn(&deputy.pid, arguments[0], &streams, nullptr, arguments.data(), &arguments[3]))
        sys::writeAll(deputy.complaints.fd(),
                      words[0].toStdString() + " could not be run: " + std::generic_category().message(error) + '.');
    ::posix_spawn_file_actions_destroy(&streams);
    return deputy;
}

/// It ends when its socket closes.
void MemberAccount::dismiss(Deputy deputy) const
{
    const std::scoped_lock lock(m_mutex);
    std::erase_if(m_unreaped, [](pid_t pid) { return ::waitpid(pid, nullptr, WNOHANG) != 0; });
    if (deputy.pid > 0)
        m_unreaped.push_back(deputy.pid);
}

run::Reply MemberAccount::ask(const run::Request& request) const
{
    if (name().isEmpty() || isResting())
        return {unreachable};
    const std::chrono::seconds patience = patienceFor(request.verb);
    for (const bool isSecondTry : {false, true}) {
        Deputy deputy = take(isSecondTry);
        const QDeadlineTimer deadline(patience);
        std::optional<run::Reply> reply = run::askDeputy(deputy.socket, request, patience);
        if (const std::scoped_lock lock(m_mutex); !reply) {
            m_problem = fromUtf8(deputy.complaints.readAt(0, 500)).simplified();
            if (m_problem.isEmpty())
                m_problem = Tr::tr("The account %1 does not answer. One of its disks may hang.").arg(name());
            if (isSecondTry && deadline.hasExpired())
                m_rest.setRemainingTime(30s);
        } else if (m_idle.size() < mostIdle) {
            m_idle.push_back(std::move(deputy));
            return std::move(*reply);
        }
        dismiss(std::move(deputy));
        if (reply)
            return std::move(*reply);
    }
    return {unreachable};
}

} // namespace ty::server
