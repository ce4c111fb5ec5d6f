#include "app/server/api/Route.h"
#include "app/server/clusters/EnvironmentBuild.h"
#include "app/server/host/PathChecks.h"
#include "models/domain/Background.h"
#include "models/domain/WireCluster.h"

namespace ty::server {
namespace {

using SiteHandler = Result<> (*)(RouteCall&, Site&);

std::function<Result<>(RouteCall&)> atSite(SiteHandler handle)
{
    return [handle](RouteCall& call) -> Result<> {
        const Result<Site*> site = call.site(call.id);
        return site ? handle(call, **site) : Error{ErrorCode::NotFound, site.error().fields.first().message};
    };
}

/// Answers when the steps are over, or ssh has a question.
Result<> respondWhenSettled(RouteCall& call, Site& site)
{
    site.whenSettled(&call.exchange, [call, &site] { call.respondWhenStored(http::Response::json(site.status())); });
    return {};
}

Result<> listStatuses(RouteCall& call)
{
    Page<ClusterStatus> page;
    for (const QString& name : call.services.sites.clusters())
        page.items << (call.member.whyNotWork() ? ClusterStatus{name}
                                                : call.services.sites.find(name, call.member.account)->status());
    call.exchange.respond(http::Response::json(page));
    return {};
}

Result<> showStatus(RouteCall& call, Site& site)
{
    site.wake();
    return respondWhenSettled(call, site);
}

Result<> testCluster(RouteCall& call, Site& site)
{
    site.test();
    return respondWhenSettled(call, site);
}

Result<> answerPrompt(RouteCall& call, Site& site)
{
    const Result<PromptAnswer> answer = fromJson<PromptAnswer>(call.exchange.request().body);
    const Result<> taken = answer ? site.answer(*answer) : answer.error();
    return taken ? respondWhenSettled(call, site) : taken;
}

Result<> listSshHosts(RouteCall& call)
{
    inBackground(
        &call.exchange, [&account = call.account()](const Cancelled&) { return Page<QString>{sshHostsOf(account)}; },
        [&exchange = call.exchange](const Page<QString>& hosts) { exchange.respond(http::Response::json(hosts)); });
    return {};
}

/// The location is set at once. Until the job has succeeded, a mark beside the folder keeps other jobs from using it.
Result<> submitBuild(const RouteCall& call, const LibraryItem& item, const QString& project, EnvironmentBuild build)
{
    LibraryItem placed = item;
    placed.spec.environment->locations[build.spec.cluster] = build.folder;
    if (const Result<LibraryItem> allowed = call.services.library.prepare(call.member, placed, item); !allowed)
        return allowed.error();
    build.spec.project = project;
    build.spec.name = call.services.jobs.freeNameFor(project, "build-" + item.name.left(80));
    const Result<Job> job = call.services.jobs.submit(call.member, build.spec, {}, {});
    if (!job)
        return job.error();
    std::ignore = call.services.library.save(call.member, placed, item);
    call.respondWhenStored(http::Response::json(*job, 201));
    return {};
}

Result<> buildEnvironment(RouteCall& call)
{
    const ItemKey key{LibraryKind::Environment, call.id, call.text("project")};
    const Result<LibraryItem> item = call.services.library.find(call.member, key);
    const Result<QString> project = item ? call.project() : item.error();
    if (!project)
        return project.error();
    if (item->spec.isInContainer() || item->key() == ItemKey{LibraryKind::Environment, "host"})
        return Error{
            ErrorCode::Conflict,
            Tr::tr("%1 has no folder of its own. Add a conda environment, and build that.").arg(inQuotes(item->name))};

    return call.whenConnected(call.site(call.text("cluster")), [call, key, project = *project](Site& site) -> Result<> {
        const Result<EnvironmentBuild> build =
            EnvironmentBuild::of(key.name, call.exchange.request().body, site.status());
        if (!build)
            return build.error();
        const auto mark = [account = site.account(), folder = build->folder](const Cancelled&) {
            return account->inspect(folder).kind == PathInfo::Kind::Folder
                   || (account->makeFolders(folder.section('/', 0, -2))
                       && account->writeAtomically(unfinishedMarkOf(folder).toStdString(), ""));
        };
        inBackground(&call.exchange, mark, [=](bool isMarked) {
            const Result<LibraryItem> latest = call.services.library.find(call.member, key);
            call.settle(!isMarked ? Error{ErrorCode::Storage,
                                          Tr::tr("%1 could not be made on %2.").arg(build->folder, build->spec.cluster)}
                        : latest  ? submitBuild(call, *latest, project, *build)
                                  : latest.error());
        });
        return {};
    });
}

} // namespace

QList<Route> clusterRoutes()
{
    return {
        {"GET", "/cluster-status", Needs::Member, {}, listStatuses},
        {"GET", "/clusters/{name}/status", Needs::Work, {}, atSite(showStatus)},
        {"POST", "/clusters/{name}/test", Needs::Work, {}, atSite(testCluster)},
        {"POST", "/clusters/{name}/answer", Needs::Work, {}, atSite(answerPrompt)},
        {"GET", "/ssh-hosts", Needs::Work, {}, listSshHosts},
        {"POST", "/environments/{name}/build", Needs::Work, {"cluster", "project"}, buildEnvironment},
    };
}

} // namespace ty::server
