#include "app/server/api/modelarts/ModelArts.h"
#include "app/server/api/translation/Field.h"
#include "app/server/api/translation/Translation.h"
#include "app/server/api/v1/SignInRoutes.h"

namespace ty::server::modelarts {
namespace {

/// The token is made only once the rest is known to be right.
Answer answerWithToken(const RouteCall& call, const Member& member, const QString& scope,
                       const std::function<ApiToken()>& issue)
{
    const Result<LibraryItem> project =
        call.libraries.seenBy(member).identified(LibraryKind::Project, scope.isEmpty() ? member.usualProject() : scope);
    if (!project && !scope.isEmpty())
        return Error::at({{"auth.scope.project", project.error().message}}, ErrorCode::Unauthorized);
    const ApiToken token = issue();
    QJsonObject about{{"methods", QJsonArray{"password"}},
                      {"issued_at", toIso(now())},
                      {"expires_at", orNull(token.expiresAt)},
                      {"user", QJsonObject{{"id", member.name}, {"name", member.name}}}};
    if (project)
        about["project"] = QJsonObject{{"id", project->id}, {"name", project->name}};
    http::Response reply = jsonReply({{"token", about}}, 201);
    reply.headers.emplace_back("X-Subject-Token", token.secret.toUtf8());
    return reply;
}

/// An API token is handed back as it is, since a new one could outlive its expiry and its revocation.
ApiToken tokenOf(const Tokens& tokens, const Caller& caller, const QString& secret)
{
    ApiToken same;
    for (const ApiToken& token : tokens.list()) {
        if (token.member == caller.member && token.name == caller.token)
            same = token;
    }
    same.secret = secret.trimmed();
    return same;
}

Async<Answer> createToken(RouteCall& call, MemberStore& members, SignInLimit& signIns, Tokens& tokens)
{
    Body body(call.body());
    const Field user = body["auth"].required()["identity"].required()["password"].required()["user"].required();
    const SignIn given{user["name"].required().text().trimmed(), user["password"].required().text().trimmed()};
    const Field project = body["auth"]["scope"]["project"];
    const QString scope = project[project["id"].isGiven() ? "id" : "name"].text();
    CO_TRY(body.check());

    const Result<Caller> caller = tokens.identify(given.password.toUtf8());
    if (const std::optional<Member> member = caller ? members.find(caller->member) : std::nullopt;
        member && !member->disabled)
        co_return answerWithToken(call, *member, scope, [&] { return tokenOf(tokens, *caller, given.password); });
    if (!call.files.accounts->isTeam())
        co_return Error{
            ErrorCode::Unauthorized,
            Tr::tr("This is a personal server, which has no passwords. Give a valid API token as the password.")};
    const Member member = CO_TRY(co_await authenticate(call, given, members, signIns));
    co_return answerWithToken(call, member, scope, [&] {
        return signInAs(call, member, "ModelArts", std::chrono::hours(24), members, tokens);
    });
}

} // namespace

Route tokenRoute()
{
    return {"POST", "/v3/auth/tokens", Needs::Nothing, {}, createToken};
}

} // namespace ty::server::modelarts
