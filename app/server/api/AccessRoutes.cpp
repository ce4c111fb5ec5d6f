#include "app/server/api/Route.h"

namespace ty::server {
namespace {

Result<> listTokens(RouteCall& call)
{
    call.exchange.respond(http::Response::json(Page<ApiToken>{call.services.tokens.list()}));
    return {};
}

Result<> createToken(RouteCall& call)
{
    if (!call.caller.token.isEmpty()) // Or it could outlive its own expiry and revocation.
        return Error{ErrorCode::Forbidden,
                     Tr::tr("An API token cannot make another. Use the console or trainctl on the server's computer.")};
    const Result<Node> document = parseDocument(call.exchange.request().body);
    const Result<TokenRequest> request = document ? readTokenRequest(*document) : document.error();
    const Result<ApiToken> token =
        request ? call.services.tokens.create(call.caller.member, *request) : request.error();
    if (!token)
        return token.error();
    call.audit("token.create", token->name, Tr::tr("Created the token %1.").arg(inQuotes(token->name)));
    call.respondWhenStored(http::Response::json(*token, 201));
    return {};
}

Result<> revokeToken(RouteCall& call)
{
    if (Result<> revoked = call.services.tokens.revoke({call.caller.member, call.id}); !revoked)
        return revoked;
    call.audit("token.revoke", call.id, Tr::tr("Revoked the token %1.").arg(inQuotes(call.id)));
    call.respondWhenStored({204});
    return {};
}

Result<> listAudit(RouteCall& call)
{
    const qint64 before = call.number("cursor", std::numeric_limits<qint64>::max(), 0);
    const auto limit = static_cast<int>(call.number("limit", 100, 1, 1000));
    if (call.check())
        call.exchange.respond(http::Response::json(call.services.audit.list(before, limit)));
    return call.check();
}

} // namespace

QList<Route> accessRoutes()
{
    return {
        {"GET", "/tokens", {}, listTokens},
        {"POST", "/tokens", {}, createToken},
        {"DELETE", "/tokens/{name}", {}, revokeToken},
        {"GET", "/audit", {"limit", "cursor"}, listAudit},
    };
}

} // namespace ty::server
