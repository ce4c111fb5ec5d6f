#include "app/server/api/ChangeFeed.h"
#include "app/server/api/Route.h"
#include "app/server/backup/Backup.h"
#include "app/server/jobs/files/JobSweeper.h"

#include <QDir>
#include <QResource>

namespace ty::server {
namespace {

Answer showServer(RouteCall& call, Dispatcher& dispatcher, const ServerInfo& serverInfo)
{
    ServerInfo info = serverInfo;
    info.machine = dispatcher.machine();
    info.user = call.member.name;
    info.member = call.member;
    if (const Account& account = call.account(); !account.home().isEmpty()) {
        info.home = account.home();
        info.uploads = account.storage().uploads();
    }
    return http::Response::json(info);
}

Result<> stopServer(RouteCall& call, ChangeFeed& feed)
{
    if (!call.member.isSingleUser && !call.caller.token.isEmpty()) // Nobody could start it again from there.
        return Error{ErrorCode::Conflict,
                     Tr::tr("A team server is stopped on its own computer, with: systemctl stop trainyard")};
    feed.announceStop();
    call.exchange.respond(http::Response{204});
    QMetaObject::invokeMethod(qApp, &QCoreApplication::quit, Qt::QueuedConnection);
    return {};
}

Handled backUp(RouteCall& call, BackupService& backups, JobSweeper& sweeper)
{
    if (!call.caller.token.isEmpty() && !call.member.isSingleUser) // It has every member's files.
        co_return Error{ErrorCode::Conflict,
                        Tr::tr("A team server is backed up on its own computer, by whoever can read server.json.")};
    const QString target = QDir::cleanPath(call.text("path"));
    if (const std::optional<QString> error = backups.error(target))
        co_return Error::at({{"path", *error}});
    const bool withClusters = !call.flag("withoutClusters");
    CO_TRY(call.check());
    sweeper.keepFilesFor(&call.exchange);
    const Result<> made = co_await backups.make(call.owner(), target, withClusters);
    if (QFileInfo::exists(target))
        call.audit("server.backup", target, Tr::tr("Made a backup in %1.").arg(inQuotes(target)));
    CO_TRY(made);
    call.exchange.respond(http::Response{204});
    co_return {};
}

Answer showBackupProgress(RouteCall& call, BackupService& backups)
{
    const QString target = QDir::cleanPath(call.text("path"));
    const std::optional<BackupProgress> progress = backups.progress(target);
    if (!progress)
        return Error{ErrorCode::NotFound, Tr::tr("No backup is being made in %1.").arg(inQuotes(target))};
    return http::Response::json(*progress);
}

Result<> watchChanges(RouteCall& call, ChangeFeed& feed)
{
    return feed.serve(call.exchange, call.member.name, call.exchange.request().headers.value("last-event-id"));
}

Answer showOpenApi(RouteCall&)
{
    return http::Response{200, "application/yaml", QResource(":/openapi.yaml").uncompressedData()};
}

} // namespace

QList<Route> serverRoutes()
{
    return {
        {"GET", "/server", Needs::Member, {}, showServer},
        {"POST", "/server/stop", Needs::Admin, {}, stopServer},
        {"POST", "/server/backup", Needs::Admin, {"path", "withoutClusters"}, backUp},
        {"GET", "/server/backup", Needs::Admin, {"path"}, showBackupProgress},
        {"GET", "/watch", Needs::Member, {}, watchChanges},
        {"GET", "/openapi.yaml", Needs::Member, {}, showOpenApi},
    };
}

} // namespace ty::server
