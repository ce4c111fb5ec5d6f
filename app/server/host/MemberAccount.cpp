#include "app/server/host/MemberAccount.h"

#include "models/core/Text.h"

#include <QCoreApplication>
#include <QThread>

#include <pwd.h>

namespace ty::server {
namespace {

Account::Details detailsOf(const QString& name, const DataFolder& data)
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
std::chrono::seconds timeoutFor(run::Verb verb)
{
    if (QThread::currentThread() == qApp->thread())
        return 3s;
    using enum run::Verb;
    return verb == Remove || verb == Measure || verb == Find || verb == Checkpoints ? 30min : 20s;
}

} // namespace

MemberAccount::MemberAccount(const QString& name, const DataFolder& data, const QString& helperProgram)
    : Account(detailsOf(name, data), {helperProgram, name}),
      m_agents({helperProgram, name, "deputy"}, AccountAgentPool::Answers::OnInput)
{
}

std::optional<QString> MemberAccount::error() const
{
    if (name().isEmpty())
        return Tr::tr("You have no Unix account here. An admin can map you to one.");
    if (ask({run::Verb::Inspect, "/"}).error == 0)
        return std::nullopt;
    const QString complaint = m_agents.complaint();
    return complaint.isEmpty() ? Tr::tr("The account %1 does not answer. One of its disks may hang.").arg(name())
                               : complaint;
}

bool MemberAccount::isResting() const
{
    const std::scoped_lock lock(m_mutex);
    return !m_rest.hasExpired();
}

run::Reply MemberAccount::ask(const run::Request& request) const
{
    if (name().isEmpty() || isResting())
        return {unreachable};
    const std::chrono::seconds timeout = timeoutFor(request.verb);
    for (const bool isSecondTry : {false, true}) {
        const QDeadlineTimer deadline(timeout);
        if (std::optional<run::Reply> reply = m_agents.ask(request, timeout, isSecondTry))
            return std::move(*reply);
        if (const std::scoped_lock lock(m_mutex); isSecondTry && deadline.hasExpired())
            m_rest.setRemainingTime(30s);
    }
    return {unreachable};
}

} // namespace ty::server
