#include "app/server/access/Tokens.h"
#include "app/server/api/Route.h"

namespace ty::server {
namespace {

Answer listTokens(RouteCall& call, Tokens& tokens)
{
    Page<ApiToken> page{tokens.list()};
    page.items.removeIf(
        [&member = call.member](const ApiToken& token) { return token.member != member.name && !member.isAdmin(); });
    for (ApiToken& token : page.items)
        token.isCurrent = token.member == call.caller.member && token.name == call.caller.token;
    return http::Response::json(page);
}

Answer createToken(RouteCall& call, Tokens& tokens)
{
    if (!call.caller.token.isEmpty() && !call.caller.isSignIn) // Or it could outlive its own expiry and revocation.
        return Error{ErrorCode::Forbidden, Tr::tr("An API token cannot make another. Use the console or trainctl, "
                                                  "signed in or on the server's computer.")};
    const DocumentNode document = TRY(parseDocument(call.body()));
    const TokenRequest request = TRY(readTokenRequest(document));
    const ApiToken token = TRY(tokens.create(call.caller.member, request));
    call.audit("token.create", token.name, Tr::tr("Created the token %1.").arg(inQuotes(token.name)));
    return http::Response::json(token, 201);
}

Answer revokeToken(RouteCall& call, Tokens& tokens)
{
    const QString holder = call.text("member").isEmpty() ? call.caller.member : call.text("member");
    const bool isOwn = holder == call.caller.member;
    if (!isOwn)
        TRY(forbid(call.member.whyNotAdmin()));
    TRY(tokens.revoke(holder, call.id));
    call.audit("token.revoke", call.id,
               isOwn ? Tr::tr("Revoked the token %1.").arg(inQuotes(call.id))
                     : Tr::tr("Revoked the token %1 of %2.").arg(inQuotes(call.id), holder));
    return http::Response{204};
}

Answer listAudit(RouteCall& call)
{
    const qint64 before = call.number("cursor", std::numeric_limits<qint64>::max(), 0);
    const auto limit = static_cast<int>(call.number("limit", 100, 1, 1000));
    TRY(call.check());
    return http::Response::json(call.auditLog.list(before, limit));
}

} // namespace

QList<Route> accessRoutes()
{
    return {
        {"GET", "/tokens", Needs::Member, {}, listTokens},
        {"POST", "/tokens", Needs::Member, {}, createToken},
        {"DELETE", "/tokens/{name}", Needs::Member, {"member"}, revokeToken},
        {"GET", "/audit", Needs::Admin, {"limit", "cursor"}, listAudit},
    };
}

} // namespace ty::server
