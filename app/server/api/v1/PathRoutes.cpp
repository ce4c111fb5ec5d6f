#include "app/server/api/Route.h"
#include "app/server/engines/ClusterConnection.h"
#include "app/server/engines/EngineRegistry.h"
#include "app/server/host/PathChecks.h"
#include "models/core/Paths.h"
#include "models/core/Refusals.h"
#include "models/domain/job/FileEntry.h"

#include <QDir>

// The server's disk or a cluster's, as the caller's own account sees it.
namespace ty::server {
namespace {

struct Piece {
    qint64 offset = 0;
    qint64 size = 0;
    Time modified;
    int mode = 0;
    QByteArray bytes;
};

/// The path keeps its `~`, since a cluster's home is known only once it is connected.
QString pathIn(RouteCall& call)
{
    const QString typed = call.text("path").isEmpty() ? "~" : call.text("path");
    if (!isAnchored(typed) || typed.contains(QChar(0)))
        call.refuse("path", Tr::tr("%1 is not a full path. It must start with “/” or “~/”.").arg(inQuotes(typed)));
    return typed;
}

Result<Page<FileEntry>> entriesOnDisk(const Account& account, const QString& folder)
{
    constexpr qsizetype most = 10'000;
    std::optional<QString> error = pathError(account, folder);
    if (!error && !account.inspect(folder).isReadable)
        error = Tr::tr("You have no permission to list %1.").arg(inQuotes(folder));
    if (error)
        return Error::at({{"path", *error}});

    Page<FileEntry> page{account.describe(folder, most).mid(1)};
    const auto isDeadLink = [](const FileEntry& entry) {
        return entry.kind == FileKind::Other && entry.modifiedAt == Time();
    };
    page.items.removeIf(isDeadLink);
    for (FileEntry& entry : page.items)
        entry.path = QDir::cleanPath(folder + '/' + entry.path);
    std::ranges::sort(page.items, {},
                      [](const FileEntry& entry) { return std::pair(entry.kind != FileKind::Folder, entry.path); });
    return page;
}

Result<UploadState> storePiece(const Account& account, const QString& path, const Piece& piece)
{
    const run::Reply reply = account.storePiece(path, piece.offset, piece.bytes.toStdString(), piece.size,
                                                toEpochMs(piece.modified), piece.mode);
    if (reply.error == 0)
        return UploadState{reply.number(0), reply.number(1) == 1};
    if (reply.error == EISDIR)
        return Error::at({{"path", Tr::tr("%1 is a folder.").arg(inQuotes(path))}});
    if (reply.error == EWOULDBLOCK)
        return Error{ErrorCode::Conflict, Tr::tr("%1 is being uploaded already.").arg(inQuotes(path))};
    const QString cause = reply.error == Account::unreachable
                              ? Tr::tr("the connection broke. Upload it again, and it goes on")
                              : fromUtf8(std::generic_category().message(reply.error));
    return Error::at({{"path", account.error().value_or(notWritten(inQuotes(path), cause))}},
                     reply.error == EACCES || reply.error == EPERM ? ErrorCode::Forbidden : ErrorCode::Storage);
}

/// Answers with what `work` makes of the path, on the disk that `cluster` names.
template <class Work>
Handled workOnDisk(RouteCall& call, QString path, Work work, EngineRegistry& engines)
{
    CO_TRY(call.check());
    std::shared_ptr<const Account> account = call.account().borrowed();
    if (JobSpec{.cluster = call.text("cluster")}.isOnCluster()) {
        ClusterConnection& connection = CO_TRY(engines.clusterFor(call.member, call.text("cluster")))->connection();
        CO_TRY(co_await connection.connected().on(call.owner()));
        account = connection.account();
        if (!account)
            co_return Error::at({{"cluster", Tr::tr("%1 has no volume, so it has no disk to browse or upload to.")
                                                 .arg(connection.status().cluster)}},
                                ErrorCode::Conflict);
    }
    call.respondFromPool(
        [=] { return http::Response::of(work(*account, QDir::cleanPath(absolutePath(path, {}, account->home())))); });
    co_return {};
}

Handled listPath(RouteCall& call, EngineRegistry& engines)
{
    return workOnDisk(call, pathIn(call), entriesOnDisk, engines);
}

Handled uploadPiece(RouteCall& call, EngineRegistry& engines)
{
    const QByteArray& body = call.body();
    const QString path = pathIn(call);
    const Piece piece{call.number("offset", 0, 0), call.number("size", body.size(), 0),
                      call.time("modifiedAt").value_or(now()),
                      (call.flag("executable") ? 0755 : 0644) & (call.flag("private") ? 0700 : 0777), body};
    if (piece.offset + body.size() > piece.size)
        call.refuse("size", Tr::tr("The piece ends beyond the file's size."));
    if (body.size() != piece.size && call.text("modifiedAt").isEmpty())
        call.refuse("modifiedAt", Tr::tr("A file that comes in pieces is known by its time, so give that."));
    CO_TRY(call.check());
    CO_TRY(call.files.accounts->prepare(call.account()));
    co_return co_await workOnDisk(
        call, path, [piece](const Account& account, const QString& file) { return storePiece(account, file, piece); },
        engines);
}

} // namespace

QList<Route> pathRoutes()
{
    return {{"GET", "/paths", Needs::Work, {"path", "cluster"}, listPath},
            {"PUT",
             "/paths/content",
             Needs::Work,
             {"path", "offset", "size", "modifiedAt", "executable", "private", "cluster"},
             uploadPiece}};
}

} // namespace ty::server
