#include "app/server/api/PieceStream.h"
#include "app/server/api/ReadableFiles.h"
#include "app/server/api/Route.h"

namespace ty::server {
namespace {

void streamFile(http::Exchange& exchange, const OpenFile& file, qint64 offset, qint64 length, qint64 pieceSize)
{
    const qint64 end = offset + std::clamp<qint64>(file.size - offset, 0, length);
    streamPieces(exchange, "application/octet-stream", [=]() mutable -> std::optional<QByteArray> {
        if (offset == end)
            return QByteArray();
        const std::string piece = file.read(offset, std::min(end - offset, pieceSize));
        offset += std::ssize(piece);
        return piece.empty() ? std::nullopt : std::optional(QByteArray::fromStdString(piece));
    });
}

using Listed = std::function<void(const ReadableFiles&, const Result<QList<FileEntry>>&)>;

Result<> withListing(const RouteCall& call, const Job& job, bool recursive, FileScope scope, const Listed& listed)
{
    return call.withFilesOf(job, [=](const std::shared_ptr<const Account>& account) {
        const ReadableFiles files{job, call.services.files, call.account(), account};
        inBackground([files, recursive, scope, path = call.text("path")](const Cancelled& cancelled) {
                return files.list(path, recursive, scope, cancelled);
            }).then(&call.exchange, [files, listed](const Result<QList<FileEntry>>& entries) { listed(files, entries); });
    });
}

FileScope scopeOf(RouteCall& call)
{
    return call.flag("results") ? FileScope::Results : FileScope::All;
}

Result<> listFiles(RouteCall& call, const Job& job)
{
    const bool recursive = call.flag("recursive");
    const FileScope scope = scopeOf(call);
    if (!call.check())
        return call.check();
    return withListing(call, job, recursive, scope,
                       [call](const ReadableFiles&, const Result<QList<FileEntry>>& entries) {
                           if (!entries) {
                               call.settle(entries.error());
                               return;
                           }
                           call.respondFromPool(
                               [entries](const Cancelled&) { return http::Response::json(Page<FileEntry>{*entries}); });
                       });
}

Result<> sendFile(RouteCall& call, const Job& job)
{
    const qint64 offset = call.number("offset", 0, 0);
    const qint64 length = call.number("length", std::numeric_limits<qint64>::max() / 2, 0);
    const qint64 pieceSize = job.spec.isOnCluster() ? 4 * MiB : MiB; // There each piece costs a round trip.
    if (!call.check())
        return call.check();
    return call.withFilesOf(job, [=](const std::shared_ptr<const Account>& account) {
        inBackground([files = ReadableFiles{job, call.services.files, call.account(), account},
             path = call.text("path")](const Cancelled&) { return files.open(path); }).then(&call.exchange, [=](const Result<OpenFile>& file) {
                file ? streamFile(call.exchange, *file, offset, length, pieceSize) : call.settle(file.error());
            });
    });
}

/// A file as it is, and a folder as a tar archive.
Result<> download(RouteCall& call, const Job& job)
{
    const FileScope scope = scopeOf(call);
    if (!call.check())
        return call.check();
    return withListing(
        call, job, true, scope, [call](const ReadableFiles& files, const Result<QList<FileEntry>>& entries) {
            if (!entries) {
                call.settle(entries.error());
                return;
            }
            const QString path = call.text("path").split('/', Qt::SkipEmptyParts).join('/');
            const QString name = path.isEmpty() ? files.job.id : path.section('/', -1);
            if (entries->size() == 1 && entries->first().path == path) {
                call.exchange.present("application/octet-stream", name);
                RouteCall whole = call;
                call.settle(sendFile(whole, files.job));
                return;
            }
            call.exchange.present("application/x-tar", name + ".tar");
            const auto tar =
                std::make_shared<TarStream>(*entries, path.lastIndexOf('/') + 1, [files](const QString& file) {
                    const Result<OpenFile> opened = files.open(file);
                    return opened ? opened->read : [](qint64, qint64) { return std::string(); };
                });
            streamPieces(call.exchange, {}, [tar] { return tar->next(); });
        });
}

} // namespace

QList<Route> fileRoutes()
{
    return {{"GET", "/jobs/{id}/files", Needs::SeeJob, {"path", "recursive", "results"}, withJob(listFiles)},
            {"GET", "/jobs/{id}/files/content", Needs::SeeJob, {"path", "offset", "length"}, withJob(sendFile)},
            {"GET", "/jobs/{id}/files/download", Needs::SeeJob, {"path", "results"}, withJob(download)}};
}

} // namespace ty::server
