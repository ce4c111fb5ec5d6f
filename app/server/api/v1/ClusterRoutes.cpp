#include "app/server/api/Route.h"
#include "app/server/engines/kubernetes/Kubectl.h"
#include "app/server/host/PathChecks.h"
#include "app/server/jobs/submit/EnvironmentBuild.h"
#include "models/core/Background.h"
#include "models/wire/WireCluster.h"

namespace ty::server {
namespace {

using ClusterHandler = Result<> (*)(RouteCall&, ClusterConnection&);

std::function<Result<>(RouteCall&)> atCluster(ClusterHandler handle)
{
    return [handle](RouteCall& call) -> Result<> {
        const Result<ClusterConnection*> connection = call.connection(call.id);
        return connection ? handle(call, **connection) : Error{ErrorCode::NotFound, connection.error().firstMessage()};
    };
}

/// Answers when the steps are over, or ssh has a question.
Result<> respondWhenSettled(RouteCall& call, ClusterConnection& connection)
{
    connection.whenSettled(&call.exchange,
                           [call, &connection] { call.respondWhenStored(http::Response::json(connection.status())); });
    return {};
}

Result<> listStatuses(RouteCall& call)
{
    Page<ClusterStatus> page;
    for (const QString& name : call.services.engines.clusters())
        page.items << (call.member.whyNotWork()
                           ? ClusterStatus{.cluster = name, .engine = call.services.engines.engineOf(name)}
                           : call.services.engines.find(name, call.member.account)->status());
    call.exchange.respond(http::Response::json(page));
    return {};
}

Result<> showStatus(RouteCall& call, ClusterConnection& connection)
{
    connection.wake();
    return respondWhenSettled(call, connection);
}

Result<> testCluster(RouteCall& call, ClusterConnection& connection)
{
    connection.test();
    return respondWhenSettled(call, connection);
}

Result<> answerPrompt(RouteCall& call, ClusterConnection& connection)
{
    const Result<PromptAnswer> answer = fromJson<PromptAnswer>(call.exchange.request().body);
    const Result<> taken = answer ? connection.answer(*answer) : answer.error();
    return taken ? respondWhenSettled(call, connection) : taken;
}

Result<> listSshHosts(RouteCall& call)
{
    inBackground([&account = call.account()] { return Page<QString>{sshHostsOf(account)}; }).then(&call.exchange, [&exchange = call.exchange](const Page<QString>& hosts) { exchange.respond(http::Response::json(hosts)); });
    return {};
}

Result<> listKubeContexts(RouteCall& call)
{
    inBackground([&account = call.account(), file = call.text("kubeconfig")] {
            return kube::contextsOf(account, file);
        }).then(&call.exchange, [call](const Result<QList<KubeContext>>& contexts) {
            contexts ? call.exchange.respond(http::Response::json(Page<KubeContext>{*contexts}))
                     : call.settle(contexts.error());
        });
    return {};
}

/// An environment keeps the location that it has until the job has succeeded. Its first one is set at once, and a mark
/// beside the folder keeps other jobs from using it too early.
Result<> submitBuild(const RouteCall& call, const ItemKey& key, const QString& project, EnvironmentBuild build)
{
    const Result<LibraryItem> found = call.services.library.find(call.member, key);
    const std::optional<LibraryItem> item = found ? std::optional(*found) : std::nullopt;
    LibraryItem placed = item.value_or(
        LibraryItem{.kind = LibraryKind::Environment,
                    .name = key.name,
                    .spec = {.environment = Environment{key.name, EnvironmentKind::Conda, build.folder}}});
    placed.project = item ? item->project : key.project;
    placed.spec.environment->locations[build.spec.cluster] = build.folder;
    if (const Result<LibraryItem> allowed = call.services.library.prepare(call.member, placed, item); !allowed)
        return allowed.error();
    build.spec.project = project;
    build.spec.name = call.services.jobs.freeNameFor(project, "build-" + placed.name.left(80));
    const Result<Job> job = call.services.jobs.submit(call.member, build.spec, {});
    if (!job)
        return job.error();
    if (item && item->spec.environment->locations.contains(build.spec.cluster))
        awaitBuild(*item, *job, build.folder, call.services.notes);
    else
        std::ignore = call.services.library.save(call.member, placed, item);
    call.respondWhenStored(http::Response::json(*job, 201));
    return {};
}

Result<> buildEnvironment(RouteCall& call)
{
    const ItemKey key{LibraryKind::Environment, call.id, call.text("project")};
    const Result<LibraryItem> item = call.services.library.find(call.member, key);
    const Result<QString> project = call.project();
    if (!project)
        return project.error();
    if (item && (item->spec.isInContainer() || item->key() == ItemKey{LibraryKind::Environment, "host"}))
        return Error{
            ErrorCode::Conflict,
            Tr::tr("%1 has no folder of its own. Add a conda environment, and build that.").arg(inQuotes(item->name))};

    if (call.services.engines.engineOf(call.text("cluster")) == EngineKind::Kubernetes)
        return Error::at(
            {{"cluster", Tr::tr("On Kubernetes a job runs in an image, so there is no environment to build.")}});
    return call.whenConnected(
        call.connection(call.text("cluster")),
        [call, key, project = *project](ClusterConnection& connection) -> Result<> {
            const Result<EnvironmentBuild> build =
                EnvironmentBuild::of(key.name, call.exchange.request().body, connection.status());
            if (!build)
                return build.error();
            const auto mark = [account = connection.account(), folder = build->folder] {
                return account->inspect(folder).kind == PathInfo::Kind::Folder
                       || (account->makeFolders(folder.section('/', 0, -2))
                           && account->writeAtomically(unfinishedMarkOf(folder).toStdString(), ""));
            };
            inBackground(mark).then(&call.exchange, [=](bool isMarked) {
                call.settle(!isMarked
                                ? Error{ErrorCode::Storage,
                                        Tr::tr("%1 could not be made on %2.").arg(build->folder, build->spec.cluster)}
                                : submitBuild(call, key, project, *build));
            });
            return {};
        });
}

} // namespace

QList<Route> clusterRoutes()
{
    return {
        {"GET", "/cluster-status", Needs::Member, {}, listStatuses},
        {"GET", "/clusters/{name}/status", Needs::Work, {}, atCluster(showStatus)},
        {"POST", "/clusters/{name}/test", Needs::Work, {}, atCluster(testCluster)},
        {"POST", "/clusters/{name}/answer", Needs::Work, {}, atCluster(answerPrompt)},
        {"GET", "/ssh-hosts", Needs::Work, {}, listSshHosts},
        {"GET", "/kube-contexts", Needs::Work, {"kubeconfig"}, listKubeContexts},
        {"POST", "/environments/{name}/build", Needs::Work, {"cluster", "project"}, buildEnvironment},
    };
}

} // namespace ty::server
