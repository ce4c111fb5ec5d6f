#include "app/server/api/Route.h"

#include <QResource>

namespace ty::server {
namespace {

Result<> showServer(RouteCall& call)
{
    ServerInfo info = call.services.info;
    info.machine = call.services.dispatcher.machine();
    info.user = call.member.name;
    info.member = call.member;
    if (const Account& account = call.account(); !account.home().isEmpty()) {
        info.home = account.home();
        info.uploads = account.storage().uploads();
    }
    call.exchange.respond(http::Response::json(info));
    return {};
}

Result<> stopServer(RouteCall& call)
{
    if (!call.member.isSole && !call.caller.token.isEmpty()) // Nobody could start it again from there.
        return Error{ErrorCode::Conflict,
                     Tr::tr("A team server is stopped on its own computer, with: systemctl stop trainyard")};
    call.services.feed.announceStop();
    call.exchange.respond(http::Response{204});
    QMetaObject::invokeMethod(qApp, &QCoreApplication::quit, Qt::QueuedConnection);
    return {};
}

Result<> watchChanges(RouteCall& call)
{
    call.services.feed.serve(call.exchange, call.member.name, call.exchange.request().headers.value("last-event-id"));
    return {};
}

Result<> showOpenApi(RouteCall& call)
{
    call.exchange.respond(http::Response{200, "application/yaml", QResource(":/openapi.yaml").uncompressedData()});
    return {};
}

} // namespace

QList<Route> serverRoutes()
{
    return {
        {"GET", "/server", Needs::Member, {}, showServer},
        {"POST", "/server/stop", Needs::Admin, {}, stopServer},
        {"GET", "/watch", Needs::Member, {}, watchChanges},
        {"GET", "/openapi.yaml", Needs::Member, {}, showOpenApi},
    };
}

} // namespace ty::server
