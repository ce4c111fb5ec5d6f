#include "app/server/access/Passwords.h"
#include "app/server/access/Tokens.h"
#include "app/server/api/Route.h"
#include "app/server/jobs/queue/Dispatcher.h"
#include "app/server/viewers/ViewerService.h"

namespace ty::server {
namespace {

Result<> checkIsTeam(const RouteCall& call)
{
    if (!call.member.isSingleUser)
        return {};
    return Error{ErrorCode::Conflict, Tr::tr("A personal server has only its owner. Members belong to a team server.")};
}

Result<Member> namedMember(const RouteCall& call, MemberStore& members)
{
    QStringList names;
    for (const Member& member : members.list())
        names << member.name;
    const std::optional<Member> member = members.find(call.id);
    if (member && names.contains(member->name) && (!member->isSingleUser || member->name == call.id))
        return *member;
    return Error{ErrorCode::NotFound,
                 Tr::tr("There is no member named %1.").arg(inQuotes(call.id)) + suggestion(call.id, names)};
}

Result<Member> memberInBody(const RouteCall& call, const std::optional<Member>& old, MemberStore& members)
{
    TRY(checkIsTeam(call));
    const DocumentNode document = TRY(parseDocument(call.body()));
    const Member wanted = TRY(readMember(document, old.value_or(Member{})));
    return members.prepare(wanted, old, call.libraries.library());
}

/// Whole sentences, each with a space before it.
QString changesOf(const Member& before, const Member& after)
{
    QString text;
    if (before.roles != after.roles)
        text += ' ' + after.rolesText() + '.';
    if (before.account != after.account)
        text +=
            ' '
            + (after.account.isEmpty() ? Tr::tr("No Unix account.") : Tr::tr("Unix account %1.").arg(after.account));
    if (before.urgent != after.urgent)
        text += ' ' + (after.urgent ? Tr::tr("May submit urgent jobs.") : Tr::tr("May not submit urgent jobs."));
    if (before.disabled != after.disabled)
        text += ' ' + (after.disabled ? Tr::tr("Disabled.") : Tr::tr("Enabled."));
    return text;
}

Answer listMembers(RouteCall&, MemberStore& members)
{
    return http::Response::json(Page<Member>{members.list()});
}

Answer showMember(RouteCall& call, MemberStore& members)
{
    return http::Response::of(namedMember(call, members));
}

Async<Answer> addMember(RouteCall& call, MemberStore& members)
{
    const QString password = newPassword();
    const QByteArray hash = CO_TRY(co_await hashPassword(password).on(call.owner()));
    Member member = CO_TRY(memberInBody(call, {}, members));
    members.save(member);
    members.setPasswordHash(member.name, hash);
    call.audit("member.add", member.name, Tr::tr("Added the member %1.").arg(member.name) + changesOf({}, member));
    member.password = password;
    co_return http::Response::json(member, 201);
}

Answer changeMember(RouteCall& call, Dispatcher& dispatcher, MemberStore& members, ViewerService& viewers)
{
    const Member old = TRY(namedMember(call, members));
    const Member member = TRY(memberInBody(call, old, members));
    if (member.name == call.member.name && !member.isAdmin())
        return Error{ErrorCode::Conflict,
                     Tr::tr("You cannot disable yourself, or give up being an admin. Another admin can.")};
    if (member != old) {
        members.save(member);
        call.audit("member.change", member.name,
                   Tr::tr("Changed the member %1.").arg(member.name) + changesOf(old, member));
    }
    if (!member.covers(old))
        viewers.stopAllOf(member.name);
    for (const Job& job : dispatcher.withdrawForbidden())
        call.audit("job.stop", job, Tr::tr("Stopped %1, by changing its owner's rights."));
    return http::Response::json(member);
}

Async<Answer> resetPassword(RouteCall& call, MemberStore& members, Tokens& tokens, ViewerService& viewers)
{
    const QString password = newPassword();
    const QByteArray hash = CO_TRY(co_await hashPassword(password).on(call.owner()));
    CO_TRY(checkIsTeam(call));
    Member member = CO_TRY(namedMember(call, members));
    members.setPasswordHash(member.name, hash);
    tokens.revokeAll(member.name, false, call.caller);
    viewers.stopAllOf(member.name);
    call.audit("member.reset", member.name, Tr::tr("Reset the password of %1.").arg(member.name));
    member.password = password;
    co_return http::Response::json(member);
}

} // namespace

QList<Route> memberRoutes()
{
    return {
        {"GET", "/members", Needs::Admin, {}, listMembers},
        {"POST", "/members", Needs::Admin, {}, addMember},
        {"GET", "/members/{name}", Needs::Admin, {}, showMember},
        {"PATCH", "/members/{name}", Needs::Admin, {}, changeMember},
        {"POST", "/members/{name}/reset-password", Needs::Admin, {}, resetPassword},
    };
}

} // namespace ty::server
