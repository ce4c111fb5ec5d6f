#include "app/server/api/modelarts/ModelArts.h"

#include "app/server/api/modelarts/Signature.h"
#include "app/server/api/translation/Translation.h"

namespace ty::server::modelarts {
namespace {

Result<Caller> identify(const http::Request& request, const Tokens& tokens, bool hasBody)
{
    const QByteArray authorization = request.headers.value("authorization");
    if (const QByteArray token = request.headers.value("x-auth-token"); !token.isEmpty())
        return tokens.identify(token);
    if (authorization.isEmpty())
        return Error{ErrorCode::Unauthorized,
                     Tr::tr("Send a token as X-Auth-Token, or sign the request with an access key.")};
    if (authorization.toLower().startsWith("bearer "))
        return tokens.identifyBearer(authorization);

    const Signature signature = TRY(Signature::of(request, now()));
    const std::optional<QByteArray> secret = tokens.secretOf(signature.accessKeyId);
    if (!secret)
        return Error{
            ErrorCode::Unauthorized,
            Tr::tr("The access key %1 is unknown or revoked. Make one with “trainctl token create NAME --access-key”.")
                .arg(inQuotes(signature.accessKeyId))};
    if (hasBody && !signature.isMadeWith(*secret, request))
        return Error{
            ErrorCode::Unauthorized,
            Tr::tr("The signature is wrong. Check the secret key, and that nothing changes the request on its way.")};
    return tokens.identify(*secret);
}

http::Response refusal(const Error& error)
{
    const bool isBadRequest = error.code == ErrorCode::Invalid || error.code == ErrorCode::Conflict;
    return jsonReply({{"error_code", "Trainyard." + keyOf(error.code)}, {"error_msg", error.message}},
                     isBadRequest ? 400 : httpStatus(error.code));
}

} // namespace

const Dialect& dialect()
{
    static const Dialect dialect{{},
                                 {"/v2/", "/v3/"},
                                 QList{tokenRoute(), searchRoute()} + catalogRoutes() + algorithmRoutes()
                                     + trainingJobRoutes() + watchingRoutes(),
                                 identify,
                                 refusal};
    return dialect;
}

} // namespace ty::server::modelarts
