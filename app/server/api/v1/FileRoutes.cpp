#include "app/server/api/PieceStream.h"
#include "app/server/api/ReadableFiles.h"
#include "app/server/api/Route.h"
#include "app/server/engines/EngineRegistry.h"
#include "app/server/jobs/files/SealedFiles.h"

namespace ty::server {
namespace {

void streamFile(http::Exchange& exchange, const OpenFile& file, qint64 offset, qint64 length, qint64 pieceSize)
{
    const qint64 end = offset + std::clamp<qint64>(file.entry.size - offset, 0, length);
    streamPieces(exchange, "application/octet-stream", [=]() mutable -> std::optional<QByteArray> {
        if (offset == end)
            return QByteArray();
        const std::string piece = file.read(offset, std::min(end - offset, pieceSize));
        offset += std::ssize(piece);
        return piece.empty() ? std::nullopt : std::optional(QByteArray::fromStdString(piece));
    });
}

Call<QList<FileEntry>> listing(const ReadableFiles& files, const QString& path, bool recursive, FileScope scope)
{
    return inBackground([=](const Cancelled& cancelled) { return files.list(path, recursive, scope, cancelled); });
}

ReadableFiles readableFiles(const RouteCall& call, const std::shared_ptr<const Account>& account)
{
    ReadableFiles files{call.job, call.files, call.account(), account};
    if (const QString& snapshot = call.job.spec.snapshot; !snapshot.isEmpty())
        files.secretFiles = SealedFiles::of(call.files.snapshot(snapshot), call.libraries.vault()).asBytes();
    return files;
}

FileScope scopeOf(RouteCall& call)
{
    return call.flag("results") ? FileScope::Results : FileScope::All;
}

Handled listFiles(RouteCall& call, const Job& job, EngineRegistry& engines)
{
    const bool recursive = call.flag("recursive");
    const FileScope scope = scopeOf(call);
    CO_TRY(call.check());
    const ReadableFiles files = readableFiles(call, CO_TRY(co_await engines.reachFilesOf(job).on(call.owner())));
    const QList<FileEntry> entries =
        CO_TRY(co_await listing(files, call.text("path"), recursive, scope).on(call.owner()));
    call.respondFromPool([entries] { return http::Response::json(Page<FileEntry>{entries}); });
    co_return {};
}

Handled sendFile(RouteCall& call, const Job& job, EngineRegistry& engines)
{
    const qint64 offset = call.number("offset", 0, 0);
    const qint64 length = call.number("length", std::numeric_limits<qint64>::max() / 2, 0);
    const qint64 pieceSize = job.spec.isOnCluster() ? 4 * MiB : MiB; // There each piece costs a round trip.
    CO_TRY(call.check());
    const ReadableFiles files = readableFiles(call, CO_TRY(co_await engines.reachFilesOf(job).on(call.owner())));
    const auto open = [files, path = call.text("path")] { return files.open(path); };
    const OpenFile file = CO_TRY(co_await inBackground(open).on(call.owner()));
    streamFile(call.exchange, file, offset, length, pieceSize);
    co_return {};
}

/// A file as it is, and a folder as a tar archive.
Handled download(RouteCall& call, const Job& job, EngineRegistry& engines)
{
    const FileScope scope = scopeOf(call);
    CO_TRY(call.check());
    const ReadableFiles files = readableFiles(call, CO_TRY(co_await engines.reachFilesOf(job).on(call.owner())));
    const QList<FileEntry> entries = CO_TRY(co_await listing(files, call.text("path"), true, scope).on(call.owner()));
    const QString path = call.text("path").split('/', Qt::SkipEmptyParts).join('/');
    const QString name = path.isEmpty() ? job.id : path.section('/', -1);
    if (entries.size() == 1 && entries.first().path == path) {
        call.exchange.present("application/octet-stream", name);
        co_return co_await sendFile(call, job, engines);
    }
    call.exchange.present("application/x-tar", name + ".tar");
    const auto tar = std::make_shared<TarStream>(entries, path.lastIndexOf('/') + 1, [files](const QString& file) {
        const Result<OpenFile> opened = files.open(file);
        return opened ? opened->read : [](qint64, qint64) { return std::string(); };
    });
    streamPieces(call.exchange, {}, [tar] { return tar->next(); });
    co_return {};
}

} // namespace

QList<Route> fileRoutes()
{
    return {{"GET", "/jobs/{id}/files", Needs::SeeJob, {"path", "recursive", "results"}, listFiles},
            {"GET", "/jobs/{id}/files/content", Needs::SeeJob, {"path", "offset", "length"}, sendFile},
            {"GET", "/jobs/{id}/files/download", Needs::SeeJob, {"path", "results"}, download}};
}

} // namespace ty::server
