#include "app/server/api/PieceStream.h"
#include "app/server/api/Route.h"
#include "app/server/jobs/JobTree.h"

#include <sys/stat.h>

namespace ty::server {
namespace {

void streamFile(http::Exchange& exchange, const std::shared_ptr<sys::File>& file, qint64 offset, qint64 length)
{
    const qint64 end = offset + std::clamp<qint64>(file->size() - offset, 0, length);
    streamPieces(exchange, "application/octet-stream", [file, offset, end]() mutable {
        QByteArray bytes = QByteArray::fromStdString(file->readAt(offset, std::min(end - offset, MiB)));
        offset += bytes.size();
        return bytes;
    });
}

Result<> listFiles(RouteCall& call, const Job& job)
{
    const auto list = [job, files = call.services.files, &reader = call.account(), path = call.text("path"),
                       recursive = call.flag("recursive")](const Cancelled& cancelled) {
        const Result<QList<FileEntry>> entries = JobTree(job, files, reader).list(path, recursive, cancelled);
        return entries ? http::Response::json(Page<FileEntry>{*entries}) : http::Response::problem(entries.error());
    };
    if (call.check())
        inBackground(&call.exchange, list,
                     [&exchange = call.exchange](const http::Response& response) { exchange.respond(response); });
    return call.check();
}

Result<> sendFile(RouteCall& call, const Job& job)
{
    using Opened = Result<std::shared_ptr<sys::File>>;
    const qint64 offset = call.number("offset", 0, 0);
    const qint64 length = call.number("length", std::numeric_limits<qint64>::max() / 2, 0);
    const auto open = [job, files = call.services.files, &reader = call.account(),
                       path = call.text("path")](const Cancelled&) -> Opened {
        Opened file = JobTree(job, files, reader).open(path);
        if (struct stat status = {}; file && ::fstat((*file)->fd(), &status) == 0 && S_ISDIR(status.st_mode))
            return Error::at({{"path", Tr::tr("%1 is a folder.").arg(inQuotes(path))}});
        return file;
    };
    if (call.check())
        inBackground(&call.exchange, open, [&exchange = call.exchange, offset, length](const Opened& file) {
            if (file)
                streamFile(exchange, *file, offset, length);
            else
                exchange.respond(http::Response::problem(file.error()));
        });
    return call.check();
}

} // namespace

QList<Route> fileRoutes()
{
    return {{"GET", "/jobs/{id}/files", Needs::SeeJob, {"path", "recursive"}, withJob(listFiles)},
            {"GET", "/jobs/{id}/files/content", Needs::SeeJob, {"path", "offset", "length"}, withJob(sendFile)}};
}

} // namespace ty::server
