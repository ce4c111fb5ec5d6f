#include "app/server/api/Route.h"
#include "app/server/host/PathChecks.h"
#include "models/domain/FileEntry.h"

#include <QCryptographicHash>
#include <QDir>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

// The server's disk, as the caller's own account sees it.
namespace ty::server {
namespace {

struct Piece {
    QString path;
    qint64 offset = 0;
    qint64 size = 0;
    Time modified;
    int mode = 0;
    QByteArray bytes;
};

QString pathIn(RouteCall& call)
{
    const QString typed = call.text("path");
    if (typed.isEmpty() || typed == "~" || typed.startsWith("~/"))
        return QDir::cleanPath(call.account().home() + typed.mid(1));
    if (!typed.startsWith('/') || typed.contains(QChar(0)))
        call.refuse("path", Tr::tr("%1 is not a full path. It must start with “/” or “~/”.").arg(inQuotes(typed)));
    return QDir::cleanPath(typed);
}

Result<Page<FileEntry>> entriesOnDisk(const Account& account, const QString& folder, const Cancelled& cancelled)
{
    constexpr qsizetype most = 10'000;
    std::optional<QString> fault = pathFault(account, folder);
    if (!fault && !account.inspect(folder).isReadable)
        fault = Tr::tr("You have no permission to list %1.").arg(inQuotes(folder));
    if (fault)
        return Error::at({{"path", *fault}});

    Page<FileEntry> page;
    for (const QString& name : account.list(folder, most)) {
        const QString path = QDir::cleanPath(folder + '/' + name);
        struct stat status = {};
        if (!cancelled && ::fstat(account.open(path.toStdString(), O_PATH).fd(), &status) == 0)
            page.items << fileEntryOf(path, status);
    }
    std::ranges::stable_partition(page.items, [](const FileEntry& entry) { return entry.kind == FileKind::Folder; });
    return page;
}

/// The pieces gather in a hidden file beside the path. If there are several, a second has the original's size and time,
/// by which it is known again.
Result<UploadState> storePiece(const Account& account, const Piece& piece)
{
    const auto failure = [&] {
        const bool isDenied = errno == EACCES || errno == EPERM;
        const QString cause = fromUtf8(sys::lastErrorText());
        return Error::at({{"path", account.fault().value_or(
                                       Tr::tr("%1 could not be written: %2.").arg(inQuotes(piece.path), cause))}},
                         isDenied ? ErrorCode::Forbidden : ErrorCode::Storage);
    };
    const struct stat present = account.statusOf(piece.path.toStdString());
    if (S_ISDIR(present.st_mode))
        return Error::at({{"path", Tr::tr("%1 is a folder.").arg(inQuotes(piece.path))}});
    if (S_ISREG(present.st_mode) && present.st_size == piece.size && modifiedAt(present) == piece.modified)
        return UploadState{piece.size, true};

    const QString folder = piece.path.section('/', 0, -2) + "/.";
    const QString draft = folder + "trainyard-"
                          + QCryptographicHash::hash(piece.path.toUtf8(), QCryptographicHash::Sha256).toHex().left(16)
                          + ".part";
    if (!account.makeFolders(QDir::cleanPath(folder)))
        return failure();
    const sys::File file = account.openRegular(draft.toStdString(), O_WRONLY | O_CREAT | O_APPEND);
    if (!file)
        return failure();
    if (::flock(file.fd(), LOCK_EX | LOCK_NB) != 0)
        return Error{ErrorCode::Conflict, Tr::tr("%1 is being uploaded already.").arg(inQuotes(piece.path))};
    const std::string origin = QString("%1 %2").arg(piece.size).arg(toEpochMs(piece.modified)).toStdString();
    const std::string originFile = draft.toStdString() + ".of";
    const bool isResumed = file.size() > 0 && account.openRegular(originFile).readAt(0, 64) == origin;
    const bool isNoted = isResumed || piece.bytes.size() != piece.size;
    if (!isResumed
        && (::ftruncate(file.fd(), 0) != 0
            || (isNoted
                && sys::writeAll(account.openRegular(originFile, O_WRONLY | O_CREAT | O_TRUNC).fd(), origin) == 0)))
        return failure();

    const std::string_view bytes(piece.bytes.constData(), piece.bytes.size());
    if (file.size() == piece.offset && sys::writeAll(file.fd(), bytes) != bytes.size())
        return failure();
    if (file.size() != piece.size)
        return UploadState{file.size()};
    account.stamp(draft, piece.modified, piece.mode); // Not every file system keeps these.
    if (!account.rename(draft, piece.path))
        return failure();
    account.remove(fromUtf8(originFile));
    return UploadState{piece.size, true};
}

Result<> listPath(RouteCall& call)
{
    const auto list = [&account = call.account(), folder = pathIn(call)](const Cancelled& cancelled) {
        return entriesOnDisk(account, folder, cancelled);
    };
    if (call.check())
        inBackground(&call.exchange, list,
                     [&exchange = call.exchange](const Result<Page<FileEntry>>& page) { exchange.respond(page); });
    return call.check();
}

Result<> uploadPiece(RouteCall& call)
{
    const QByteArray& body = call.exchange.request().body;
    const Piece piece{pathIn(call),
                      call.number("offset", 0, 0),
                      call.number("size", body.size(), 0),
                      call.time("modifiedAt").value_or(now()),
                      (call.flag("executable") ? 0755 : 0644) & (call.flag("private") ? 0700 : 0777),
                      body};
    if (piece.offset + body.size() > piece.size)
        call.refuse("size", Tr::tr("The piece ends beyond the file's size."));
    if (body.size() != piece.size && call.text("modifiedAt").isEmpty())
        call.refuse("modifiedAt", Tr::tr("A file that comes in pieces is known by its time, so give that."));
    if (const Result<> works = call.check() ? call.services.files.accounts->prepare(call.account()) : call.check();
        !works)
        return works;
    inBackground(
        &call.exchange, [&account = call.account(), piece](const Cancelled&) { return storePiece(account, piece); },
        [&exchange = call.exchange](const Result<UploadState>& state) { exchange.respond(state); });
    return {};
}

} // namespace

QList<Route> pathRoutes()
{
    return {{"GET", "/paths", Needs::Work, {"path"}, listPath},
            {"PUT",
             "/paths/content",
             Needs::Work,
             {"path", "offset", "size", "modifiedAt", "executable", "private"},
             uploadPiece}};
}

} // namespace ty::server
