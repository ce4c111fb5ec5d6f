#include "app/server/api/PieceStream.h"
#include "app/server/api/Route.h"
#include "app/server/clusters/ClusterTree.h"
#include "app/server/engines/Mirror.h"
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

void streamFromCluster(http::Exchange& exchange, const std::shared_ptr<const Account>& account, const FileEntry& file,
                       qint64 offset, qint64 length)
{
    const qint64 end = offset + std::clamp<qint64>(file.size - offset, 0, length);
    streamPieces(exchange, "application/octet-stream", [=]() mutable -> std::optional<QByteArray> {
        if (offset == end)
            return QByteArray();
        const std::optional<QList<FileContent>> piece =
            readParts(*account, {{file.path.toStdString(), offset, std::min(end - offset, 4 * MiB)}});
        if (!piece || !piece->first().exists())
            return std::nullopt;
        offset += std::ssize(piece->first().bytes);
        return QByteArray::fromStdString(piece->first().bytes);
    });
}

Result<> listFiles(RouteCall& call, const Job& job)
{
    const bool recursive = call.flag("recursive");
    if (!call.check())
        return call.check();
    return call.withFilesOf(job, [call, job, recursive](const std::shared_ptr<const Account>& account) {
        const auto list = [job, recursive, account, files = call.services.files, &reader = call.account(),
                           path = call.text("path")](const Cancelled& cancelled) {
            const Result<QList<FileEntry>> entries =
                job.spec.isOnCluster()
                    ? ClusterTree(job, *account, &reader == &files.accountOf(job)).list(path, recursive, cancelled)
                    : JobTree(job, files, reader).list(path, recursive, cancelled);
            return entries ? http::Response::json(Page<FileEntry>{*entries}) : http::Response::problem(entries.error());
        };
        inBackground(&call.exchange, list, [call](const http::Response& response) { call.exchange.respond(response); });
    });
}

Result<> sendFromCluster(const RouteCall& call, const Job& job, qint64 offset, qint64 length)
{
    const bool isOwner = &call.account() == &call.services.files.accountOf(job);
    return call.withFilesOf(job, [=](const std::shared_ptr<const Account>& account) {
        inBackground(
            &call.exchange,
            [=, path = call.text("path")](const Cancelled&) { return ClusterTree(job, *account, isOwner).find(path); },
            [=](const Result<FileEntry>& file) {
                file ? streamFromCluster(call.exchange, account, *file, offset, length) : call.settle(file.error());
            });
    });
}

Result<> sendFile(RouteCall& call, const Job& job)
{
    using Opened = Result<std::shared_ptr<sys::File>>;
    const qint64 offset = call.number("offset", 0, 0);
    const qint64 length = call.number("length", std::numeric_limits<qint64>::max() / 2, 0);
    if (job.spec.isOnCluster())
        return call.check() ? sendFromCluster(call, job, offset, length) : call.check();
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
