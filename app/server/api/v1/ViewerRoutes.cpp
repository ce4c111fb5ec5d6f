#include "app/server/api/RequestBody.h"
#include "app/server/api/Route.h"
#include "app/server/viewers/ToolRecipe.h"
#include "app/server/viewers/ViewerService.h"
#include "models/document/KeyTable.h"

#include <QUrl>

namespace ty::server {
namespace {

Result<ViewerRequest> viewerRequestIn(const RouteCall& call)
{
    using R = ViewerRequest;
    static const QList<Key<R>> keys{wordKey("tool", &R::tool),
                                    wordsKey("jobs", &R::jobs),
                                    textKey("folder", &R::folder),
                                    memberKey(
                                        "port", &R::port,
                                        [](const FieldReader& in) { return in.parsed(parseCount).value_or(0); },
                                        DocumentNode::number),
                                    switchKey("start", &R::start),
                                    switchKey("allowShared", &R::allowShared)};
    return readBody(call, keys, "jobs: [ID]");
}

/// With `waits`, responds only once the viewer has started or failed.
void respondWithViewer(const RouteCall& call, const QString& id, bool waits, int status, ViewerService& viewers)
{
    const auto answer = [&exchange = call.exchange, &viewers, owner = call.member.name, id, waits, status] {
        const Result<Viewer> viewer = viewers.find(owner, id);
        if (viewer && waits && viewer->state == ViewerState::Starting)
            return;
        viewers.disconnect(&exchange);
        exchange.respond(http::Response::of(viewer, status));
    };
    QObject::connect(&viewers, &ViewerService::changed, &call.exchange, answer);
    answer();
}

Result<> openViewer(RouteCall& call, ViewerService& viewers)
{
    const bool waits = call.flag("wait");
    TRY(call.check());
    const ViewerRequest request = TRY(viewerRequestIn(call));
    const QString host = QUrl("https://" + call.exchange.request().headers.value("host"))
                             .adjusted(QUrl::RemovePort | QUrl::RemoveUserInfo)
                             .authority();
    const Viewer viewer = TRY(viewers.open(call.member, call.caller, request, host));
    respondWithViewer(call, viewer.id, waits, 201, viewers);
    return {};
}

Result<> showViewer(RouteCall& call, ViewerService& viewers)
{
    const bool waits = call.flag("wait");
    TRY(call.check());
    respondWithViewer(call, call.id, waits, 200, viewers);
    return {};
}

Answer listViewers(RouteCall& call, ViewerService& viewers)
{
    return http::Response::json(Page<Viewer>{viewers.list(call.member.name)});
}

Result<> stopViewer(RouteCall& call, ViewerService& viewers)
{
    TRY(viewers.stop(call.member.name, call.id));
    call.exchange.respond(http::Response{204});
    return {};
}

Answer listTools(RouteCall& call)
{
    const QList<ToolRecipe> recipes = TRY(toolRecipes(call.files.data));
    Page<ViewerTool> tools;
    for (const ToolRecipe& recipe : recipes)
        tools.items << recipe.brief();
    return http::Response::json(tools);
}

} // namespace

QList<Route> viewerRoutes()
{
    return {{"GET", "/tools", Needs::Member, {}, listTools},
            {"GET", "/viewers", Needs::Member, {}, listViewers},
            {"POST", "/viewers", Needs::Member, {"wait"}, openViewer},
            {"GET", "/viewers/{id}", Needs::Member, {"wait"}, showViewer},
            {"DELETE", "/viewers/{id}", Needs::Member, {}, stopViewer}};
}

} // namespace ty::server
