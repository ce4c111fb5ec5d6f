#include "app/server/api/v1/SignInRoutes.h"

#include "app/server/access/Passwords.h"
#include "app/server/api/RequestBody.h"
#include "models/document/KeyTable.h"

namespace ty::server {
namespace {

template <class T>
Result<T> bodyWithKeys(const RouteCall& call, const QList<Key<T>>& keys)
{
    if (!call.files.accounts->isTeam())
        return Error{ErrorCode::Conflict,
                     Tr::tr("This is a personal server, which has no passwords. Use an API token.")};
    return readBody(call, keys, "password: …");
}

/// Gives the member, if the password is theirs both before and after the time that checking it takes.
Async<Result<std::optional<Member>>> checkPassword(const RouteCall& call, QString typedName, QString password,
                                                   MemberStore& members, SignInLimit& signIns)
{
    const QString name = members.find(typedName).value_or(Member{.name = typedName}).name;
    const QString address = call.exchange.request().peer;
    if (const std::optional<Duration> wait = signIns.admit(name, address)) {
        const auto seconds = std::chrono::ceil<std::chrono::seconds>(*wait);
        call.exchange.addHeader("Retry-After", QByteArray::number(qint64{seconds.count()}));
        co_return Error{ErrorCode::TooManyTries,
                        Tr::tr("There were too many wrong tries. Try again in %1.").arg(formatDuration(seconds))};
    }
    const QByteArray hash = members.passwordHash(name);
    const bool matches =
        co_await inBackground([hash, password] { return passwordMatches(hash, password); }).on(call.owner());
    if (!matches || hash != members.passwordHash(name))
        co_return std::optional<Member>();
    signIns.forgive(name, address);
    co_return members.find(name);
}

Async<Answer> signIn(RouteCall& call, MemberStore& members, SignInLimit& signIns, Tokens& tokens)
{
    const SignIn given =
        CO_TRY(bodyWithKeys<SignIn>(call, {wordKey("name", &SignIn::name), wordKey("password", &SignIn::password),
                                           wordKey("device", &SignIn::device)}));
    const Member member = CO_TRY(co_await authenticate(call, given, members, signIns));
    co_return http::Response::json(signInAs(call, member, given.device, std::chrono::days(30), members, tokens), 201);
}

Answer signOut(RouteCall& call, Tokens& tokens)
{
    if (!call.caller.isSignIn)
        return Error{ErrorCode::Conflict, Tr::tr("This token is not from a sign-in.")};
    std::ignore = tokens.revoke(call.caller.member, call.caller.token);
    call.audit("sign-out", call.exchange.request().peer, Tr::tr("Signed out."));
    return http::Response{204};
}

Async<Answer> changePassword(RouteCall& call, MemberStore& members, SignInLimit& signIns, Tokens& tokens)
{
    using T = PasswordChange;
    const T given = CO_TRY(bodyWithKeys<T>(call, {wordKey("current", &T::current), wordKey("password", &T::password)}));
    if (const std::optional<QString> error = passwordError(given.password))
        co_return Error::at({{"password", *error}});
    const std::optional<Member> member =
        CO_TRY(co_await checkPassword(call, call.member.name, given.current, members, signIns));
    if (!member)
        co_return Error::at({{"current", Tr::tr("This is not your password.")}});
    const QByteArray hash = CO_TRY(co_await hashPassword(given.password).on(call.owner()));
    members.setPasswordHash(call.member.name, hash);
    tokens.revokeAll(call.member.name, true, call.caller);
    call.audit("member.password", call.member.name, Tr::tr("Changed their password."));
    co_return http::Response{204};
}

} // namespace

Async<Result<Member>> authenticate(const RouteCall& call, SignIn given, MemberStore& members, SignInLimit& signIns)
{
    const std::optional<Member> member =
        CO_TRY(co_await checkPassword(call, given.name, given.password, members, signIns));
    if (member && !member->disabled)
        co_return *member;
    const QString address = call.exchange.request().peer;
    // What was typed as a name may be a password, so only a member's is logged.
    const QString name = members.find(given.name).value_or(Member{.name = "?"}).name;
    call.auditLog.add({name}, "sign-in.refused", address, Tr::tr("A sign-in from %1 was refused.").arg(address));
    if (member)
        co_return Error{ErrorCode::Unauthorized, Tr::tr("An admin has disabled the member %1.").arg(inQuotes(name))};
    co_return Error{ErrorCode::Unauthorized, Tr::tr("The name or the password is wrong.")};
}

ApiToken signInAs(const RouteCall& call, Member member, const QString& device, Duration lifetime, MemberStore& members,
                  Tokens& tokens)
{
    const QString address = call.exchange.request().peer;
    member.signedInAt = now();
    members.save(member);
    call.auditLog.add({member.name}, "sign-in", address, Tr::tr("Signed in from %1.").arg(address));
    return tokens.signIn(member.name, device, lifetime);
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
