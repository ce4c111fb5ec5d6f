#include "app/server/access/Passwords.h"
#include "app/server/api/Route.h"
#include "app/server/api/v1/PasswordHashing.h"

namespace ty::server {
namespace {

Result<> checkIsTeam(const RouteCall& call)
{
    if (!call.member.isSingleUser)
        return {};
    return Error{ErrorCode::Conflict, Tr::tr("A personal server has only its owner. Members belong to a team server.")};
}

Result<Member> namedMember(const RouteCall& call)
{
    QStringList names;
    for (const Member& member : call.services.members.list())
        names << member.name;
    const std::optional<Member> member = call.services.members.find(call.id);
    if (member && names.contains(member->name) && (!member->isSingleUser || member->name == call.id))
        return *member;
    return Error{ErrorCode::NotFound,
                 Tr::tr("There is no member named %1.").arg(inQuotes(call.id)) + suggestion(call.id, names)};
}

Result<Member> memberInBody(const RouteCall& call, const std::optional<Member>& old)
{
    const Result<> isTeam = checkIsTeam(call);
    const Result<DocumentNode> document = isTeam ? parseDocument(call.exchange.request().body) : isTeam.error();
    const Result<Member> wanted = document ? readMember(*document, old.value_or(Member{})) : document.error();
    return wanted ? call.services.members.prepare(*wanted, old, call.services.library.library()) : wanted;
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

Result<> listMembers(RouteCall& call)
{
    call.exchange.respond(http::Response::json(Page<Member>{call.services.members.list()}));
    return {};
}

Result<> showMember(RouteCall& call)
{
    call.exchange.respond(namedMember(call));
    return {};
}

Result<> addMember(RouteCall& call)
{
    const QString password = newPassword();
    withHashOf(call, password, [call, password](const QByteArray& hash) -> Result<> {
        Result<Member> member = memberInBody(call, {});
        if (!member)
            return member.error();
        call.services.members.save(*member);
        call.services.members.setPasswordHash(member->name, hash);
        call.audit("member.add", member->name,
                   Tr::tr("Added the member %1.").arg(member->name) + changesOf({}, *member));
        member->password = password;
        call.respondWhenStored(http::Response::json(*member, 201));
        return {};
    });
    return {};
}

Result<> changeMember(RouteCall& call)
{
    const Result<Member> old = namedMember(call);
    const Result<Member> member = old ? memberInBody(call, *old) : old;
    if (!member)
        return member.error();
    if (member->name == call.member.name && !member->isAdmin())
        return Error{ErrorCode::Conflict,
                     Tr::tr("You cannot disable yourself, or give up being an admin. Another admin can.")};
    if (*member != *old) {
        call.services.members.save(*member);
        call.audit("member.change", member->name,
                   Tr::tr("Changed the member %1.").arg(member->name) + changesOf(*old, *member));
    }
    if (!member->covers(*old))
        call.services.viewers.stopAllOf(member->name);
    for (const Job& job : call.services.dispatcher.withdrawForbidden())
        call.audit("job.stop", job, Tr::tr("Stopped %1, by changing its owner's rights."));
    call.respondWhenStored(http::Response::json(*member));
    return {};
}

Result<> resetPassword(RouteCall& call)
{
    const QString password = newPassword();
    withHashOf(call, password, [call, password](const QByteArray& hash) -> Result<> {
        const Result<> isTeam = checkIsTeam(call);
        Result<Member> member = isTeam ? namedMember(call) : isTeam.error();
        if (!member)
            return member.error();
        call.services.members.setPasswordHash(member->name, hash);
        call.services.tokens.revokeAll(member->name, false, call.caller);
        call.services.viewers.stopAllOf(member->name);
        call.audit("member.reset", member->name, Tr::tr("Reset the password of %1.").arg(member->name));
        member->password = password;
        call.respondWhenStored(http::Response::json(*member));
        return {};
    });
    return {};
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
