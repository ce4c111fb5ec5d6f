#include "app/server/api/v1/SignInRoutes.h"

#include "app/server/access/Passwords.h"
#include "app/server/api/v1/PasswordHashing.h"
#include "app/server/api/RequestBody.h"
#include "models/document/KeyTable.h"

namespace ty::server {
namespace {

template <class T>
Result<T> bodyWithKeys(const RouteCall& call, const QList<Key<T>>& keys)
{
    if (!call.services.files.accounts->isTeam())
        return Error{ErrorCode::Conflict,
                     Tr::tr("This is a personal server, which has no passwords. Use an API token.")};
    return readBody(call, keys, "password: …");
}

/// Gives the member, if the password is theirs both before and after the time that checking it takes.
void checkPassword(const RouteCall& call, const QString& typedName, const QString& password,
                   const std::function<void(const std::optional<Member>&)>& done)
{
    const QString name = call.services.members.find(typedName).value_or(Member{.name = typedName}).name;
    const QString address = call.exchange.request().peer;
    if (const std::optional<Duration> wait = call.services.signIns.admit(name, address)) {
        const auto seconds = std::chrono::ceil<std::chrono::seconds>(*wait);
        http::Response refusal = http::Response::problem(
            {ErrorCode::TooManyTries,
             Tr::tr("There were too many wrong tries. Try again in %1.").arg(formatDuration(seconds))});
        refusal.headers.emplace_back("Retry-After", QByteArray::number(qint64{seconds.count()}));
        call.exchange.respond(refusal);
        return;
    }
    const QByteArray hash = call.services.members.passwordHash(name);
    inBackground([hash, password] { return passwordMatches(hash, password); }).then(&call.exchange, [=](bool matches) {
            matches &= hash == call.services.members.passwordHash(name);
            if (matches)
                call.services.signIns.forgive(name, address);
            done(matches ? call.services.members.find(name) : std::nullopt);
        });
}

Result<> signIn(RouteCall& call)
{
    const Result<SignIn> given =
        bodyWithKeys<SignIn>(call, {wordKey("name", &SignIn::name), wordKey("password", &SignIn::password),
                                    wordKey("device", &SignIn::device)});
    if (!given)
        return given.error();
    authenticate(call, *given, [call, device = given->device](const Member& member) {
        call.respondWhenStored(http::Response::json(signInAs(call, member, device, std::chrono::days(30)), 201));
    });
    return {};
}

Result<> signOut(RouteCall& call)
{
    if (!call.caller.isSignIn)
        return Error{ErrorCode::Conflict, Tr::tr("This token is not from a sign-in.")};
    std::ignore = call.services.tokens.revoke(call.caller.member, call.caller.token);
    call.audit("sign-out", call.exchange.request().peer, Tr::tr("Signed out."));
    call.respondWhenStored({204});
    return {};
}

Result<> storePassword(const RouteCall& call, const QByteArray& hash)
{
    call.services.members.setPasswordHash(call.member.name, hash);
    call.services.tokens.revokeAll(call.member.name, true, call.caller);
    call.audit("member.password", call.member.name, Tr::tr("Changed their password."));
    call.respondWhenStored({204});
    return {};
}

Result<> changePassword(RouteCall& call)
{
    using T = PasswordChange;
    const Result<T> given = bodyWithKeys<T>(call, {wordKey("current", &T::current), wordKey("password", &T::password)});
    if (!given)
        return given.error();
    if (const std::optional<QString> fault = passwordFault(given->password))
        return Error::at({{"password", *fault}});
    checkPassword(call, call.member.name, given->current, [call, given = *given](const std::optional<Member>& member) {
        if (member)
            withHashOf(call, given.password, [call](const QByteArray& hash) { return storePassword(call, hash); });
        else
            call.exchange.respond(
                http::Response::problem(Error::at({{"current", Tr::tr("This is not your password.")}})));
    });
    return {};
}

} // namespace

void authenticate(const RouteCall& call, const SignIn& given, const std::function<void(const Member&)>& proceed)
{
    checkPassword(call, given.name, given.password, [call, given, proceed](const std::optional<Member>& member) {
        if (member && !member->disabled) {
            proceed(*member);
            return;
        }
        const QString address = call.exchange.request().peer;
        // What was typed as a name may be a password, so only a member's is logged.
        const QString name = call.services.members.find(given.name).value_or(Member{.name = "?"}).name;
        call.services.audit.add({name}, "sign-in.refused", address,
                                Tr::tr("A sign-in from %1 was refused.").arg(address));
        call.settle(
            Error{ErrorCode::Unauthorized, member ? Tr::tr("An admin has disabled the member %1.").arg(inQuotes(name))
                                                  : Tr::tr("The name or the password is wrong.")});
    });
}

ApiToken signInAs(const RouteCall& call, Member member, const QString& device, Duration lifetime)
{
    const QString address = call.exchange.request().peer;
    member.signedInAt = now();
    call.services.members.save(member);
    call.services.audit.add({member.name}, "sign-in", address, Tr::tr("Signed in from %1.").arg(address));
    return call.services.tokens.signIn(member.name, device, lifetime);
}

QList<Route> signInRoutes()
{
    return {
        {"POST", "/sign-in", Needs::Nothing, {}, signIn},
        {"POST", "/sign-out", Needs::Member, {}, signOut},
        {"PUT", "/password", Needs::Member, {}, changePassword},
    };
}

} // namespace ty::server
