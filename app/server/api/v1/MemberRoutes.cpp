#include "app/server/access/Passwords.h"
#include "app/server/access/Tokens.h"
#include "app/server/api/Route.h"
#include "app/server/api/v1/PasswordHashing.h"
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
    const Result<> isTeam = checkIsTeam(call);
    const Result<DocumentNode> document = isTeam ? parseDocument(call.exchange.request().body) : isTeam.error();
    const Result<Member> wanted = document ? readMember(*document, old.value_or(Member{})) : document.error();
    return wanted ? members.prepare(*wanted, old, call.libraries.library()) : wanted;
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

Result<> listMembers(RouteCall& call, MemberStore& members)
{
    call.exchange.respond(http::Response::json(Page<Member>{members.list()}));
    return {};
}

Result<> showMember(RouteCall& call, MemberStore& members)
{
    call.exchange.respond(namedMember(call, members));
    return {};
}

Handled addMember(RouteCall& call, MemberStore& members)
{
    const QString password = newPassword();
    const QByteArray hash = CO_TRY(co_await hashOf(password).on(call.owner()));
    Member member = CO_TRY(memberInBody(call, {}, members));
    members.save(member);
    members.setPasswordHash(member.name, hash);
    call.audit("member.add", member.name, Tr::tr("Added the member %1.").arg(member.name) + changesOf({}, member));
    member.password = password;
    call.respondWhenStored(http::Response::json(member, 201));
    co_return {};
}

Result<> changeMember(RouteCall& call, Dispatcher& dispatcher, MemberStore& members, ViewerService& viewers)
{
    const Result<Member> old = namedMember(call, members);
    const Member member = TRY(old ? memberInBody(call, *old, members) : old);
    if (member.name == call.member.name && !member.isAdmin())
        return Error{ErrorCode::Conflict,
                     Tr::tr("You cannot disable yourself, or give up being an admin. Another admin can.")};
    if (member != *old) {
        members.save(member);
        call.audit("member.change", member.name,
                   Tr::tr("Changed the member %1.").arg(member.name) + changesOf(*old, member));
    }
    if (!member.covers(*old))
        viewers.stopAllOf(member.name);
    for (const Job& job : dispatcher.withdrawForbidden())
        call.audit("job.stop", job, Tr::tr("Stopped %1, by changing its owner's rights."));
    call.respondWhenStored(http::Response::json(member));
    return {};
}

Handled resetPassword(RouteCall& call, MemberStore& members, Tokens& tokens, ViewerService& viewers)
{
    const QString password = newPassword();
    const QByteArray hash = CO_TRY(co_await hashOf(password).on(call.owner()));
    const Result<> isTeam = checkIsTeam(call);
    Result<Member> member = isTeam ? namedMember(call, members) : isTeam.error();
    if (!member)
        co_return member.error();
    members.setPasswordHash(member->name, hash);
    tokens.revokeAll(member->name, false, call.caller);
    viewers.stopAllOf(member->name);
    call.audit("member.reset", member->name, Tr::tr("Reset the password of %1.").arg(member->name));
    member->password = password;
    call.respondWhenStored(http::Response::json(*member));
    co_return {};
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
