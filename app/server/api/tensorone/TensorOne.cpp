#include "app/server/api/tensorone/TensorOne.h"

#include "app/server/api/translation/Translation.h"

namespace ty::server::tensorone {
namespace {

http::Response refusal(const Error& error)
{
    static const QHash<int, QString> names{
        {400, "VALIDATION_ERROR"},   {401, "UNAUTHORIZED"},        {403, "FORBIDDEN"},
        {404, "RESOURCE_NOT_FOUND"}, {405, "METHOD_NOT_ALLOWED"},  {409, "STATE_CONFLICT"},
        {422, "SEMANTIC_ERROR"},     {429, "RATE_LIMIT_EXCEEDED"}, {503, "SERVICE_UNAVAILABLE"}};
    const int status = error.code == ErrorCode::TooLarge ? 400 : httpStatus(error.code);
    QJsonObject body{{"error", names.value(status, "INTERNAL_ERROR")},
                     {"message", error.message},
                     {"code", status},
                     {"timestamp", toIso(now())}};
    if (!error.fields.isEmpty() && !error.fields.first().field.isEmpty())
        body["details"] = QJsonObject{{"field", error.fields.first().field}, {"reason", error.fields.first().message}};
    return jsonReply(body, status);
}

} // namespace

const Dialect& dialect()
{
    static const Dialect dialect{
        "/v2/training", {"/v2/training/"}, trainingRoutes() << datasetRoute(), identifyBearer, refusal};
    return dialect;
}

} // namespace ty::server::tensorone
