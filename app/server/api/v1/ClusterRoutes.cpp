#include "app/server/api/Route.h"
#include "app/server/engines/kubernetes/Kubectl.h"
#include "app/server/engines/remote/SshLink.h"
#include "app/server/jobs/submit/EnvironmentBuild.h"
#include "models/wire/Wire.h"

namespace ty::server {
namespace {

Result<ClusterConnection*> namedConnection(const RouteCall& call, EngineRegistry& engines)
{
    const Result<Engine*> engine = engines.clusterFor(call.member, call.id);
    if (!engine)
        return Error{ErrorCode::NotFound, engine.error().firstMessage()};
    return &(*engine)->connection();
}

/// Answers when the steps are over, or ssh has a question.
Handled respondWhenSettled(RouteCall& call, const ClusterConnection& connection)
{
    co_await connection.settled().on(call.owner());
    call.respondWhenStored(http::Response::json(connection.status()));
    co_return {};
}

Answer listStatuses(RouteCall& call, EngineRegistry& engines)
{
    Page<ClusterStatus> page;
    for (const QString& name : engines.clusters())
        page.items << (call.member.whyNotWork()
                           ? ClusterStatus{.cluster = name, .engine = call.libraries.library().engineOf(name)}
                           : engines.findCluster(name, call.member.account)->status());
    return http::Response::json(page);
}

Handled showStatus(RouteCall& call, EngineRegistry& engines)
{
    ClusterConnection& connection = *CO_TRY(namedConnection(call, engines));
    connection.wake();
    co_return co_await respondWhenSettled(call, connection);
}

Handled testCluster(RouteCall& call, EngineRegistry& engines)
{
    ClusterConnection& connection = *CO_TRY(namedConnection(call, engines));
    connection.test();
    co_return co_await respondWhenSettled(call, connection);
}

Handled answerPrompt(RouteCall& call, EngineRegistry& engines)
{
    ClusterConnection& connection = *CO_TRY(namedConnection(call, engines));
    const PromptAnswer answer = CO_TRY(fromJson<PromptAnswer>(call.body()));
    CO_TRY(connection.answer(answer));
    co_return co_await respondWhenSettled(call, connection);
}

Result<> listSshHosts(RouteCall& call)
{
    call.respondFromPool(
        [&account = call.account()] { return http::Response::json(Page<QString>{sshHostsOf(account)}); });
    return {};
}

Async<Answer> listKubeContexts(RouteCall& call)
{
    const auto find = [&account = call.account(), file = call.text("kubeconfig")] {
        return kube::contextsOf(account, file);
    };
    const QList<KubeContext> contexts = CO_TRY(co_await inBackground(find).on(call.owner()));
    co_return http::Response::json(Page<KubeContext>{contexts});
}

Async<Answer> buildEnvironment(RouteCall& call, const EnvironmentBuilds& builds)
{
    const QString project = CO_TRY(call.project());
    const EnvironmentBuilds::Request request{
        {LibraryKind::Environment, call.id, call.text("project")}, project, call.text("cluster"), call.body()};
    const Job job = CO_TRY(co_await builds.start(call.owner(), call.member, request));
    co_return http::Response::json(job, 201);
}

} // namespace

QList<Route> clusterRoutes()
{
    return {
        {"GET", "/cluster-status", Needs::Member, {}, listStatuses},
        {"GET", "/clusters/{name}/status", Needs::Work, {}, showStatus},
        {"POST", "/clusters/{name}/test", Needs::Work, {}, testCluster},
        {"POST", "/clusters/{name}/answer", Needs::Work, {}, answerPrompt},
        {"GET", "/ssh-hosts", Needs::Work, {}, listSshHosts},
        {"GET", "/kube-contexts", Needs::Work, {"kubeconfig"}, listKubeContexts},
        {"POST", "/environments/{name}/build", Needs::Work, {"cluster", "project"}, buildEnvironment},
    };
}

} // namespace ty::server
