#include "app/server/api/PieceStream.h"
#include "app/server/api/Route.h"
#include "app/server/api/TarStream.h"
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

/// A job's files as one member may read them, wherever they are. It blocks.
struct JobShelf {
    Job job;
    JobFiles files;
    const Account& reader;
    std::shared_ptr<const Account> account;

    ClusterTree onCluster() const { return {job, *account, &reader == &files.accountOf(job)}; }

    Result<QList<FileEntry>> list(const QString& path, bool recursive, const Cancelled& cancelled) const
    {
        return job.spec.isOnCluster() ? onCluster().list(path, recursive, cancelled)
                                      : JobTree(job, files, reader).list(path, recursive, cancelled);
    }

    PieceReader open(const QString& path) const
    {
        if (!job.spec.isOnCluster()) {
            return [file = JobTree(job, files, reader).open(path)](qint64 offset, qint64 length) {
                return file ? (*file)->readAt(offset, length) : std::string();
            };
        }
        return [account = account, file = onCluster().find(path)](qint64 offset, qint64 length) {
            const std::optional<QList<FileContent>> piece =
                file ? readParts(*account, {{file->path.toStdString(), offset, length}}) : std::nullopt;
            return piece ? piece->first().bytes : std::string();
        };
    }
};

using Listed = std::function<void(const JobShelf&, const Result<QList<FileEntry>>&)>;

Result<> withListing(const RouteCall& call, const Job& job, bool recursive, const Listed& listed)
{
    return call.withFilesOf(job, [=](const std::shared_ptr<const Account>& account) {
        const JobShelf shelf{job, call.services.files, call.account(), account};
        inBackground(
            &call.exchange,
            [shelf, recursive, path = call.text("path")](const Cancelled& cancelled) {
                return shelf.list(path, recursive, cancelled);
            },
            [shelf, listed](const Result<QList<FileEntry>>& entries) { listed(shelf, entries); });
    });
}

Result<> listFiles(RouteCall& call, const Job& job)
{
    const bool recursive = call.flag("recursive");
    if (!call.check())
        return call.check();
    return withListing(call, job, recursive, [call](const JobShelf&, const Result<QList<FileEntry>>& entries) {
        if (!entries) {
            call.settle(entries.error());
            return;
        }
        inBackground(
            &call.exchange, [entries](const Cancelled&) { return http::Response::json(Page<FileEntry>{*entries}); },
            [call](const http::Response& response) { call.exchange.respond(response); });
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

/// A file as it is, and a folder as a tar archive.
Result<> download(RouteCall& call, const Job& job)
{
    return withListing(call, job, true, [call](const JobShelf& shelf, const Result<QList<FileEntry>>& entries) {
        if (!entries) {
            call.settle(entries.error());
            return;
        }
        const QString path = call.text("path").split('/', Qt::SkipEmptyParts).join('/');
        const QString name = path.isEmpty() ? shelf.job.id : path.section('/', -1);
        if (entries->size() == 1 && entries->first().path == path) {
            call.exchange.present("application/octet-stream", name);
            RouteCall whole = call;
            call.settle(sendFile(whole, shelf.job));
            return;
        }
        call.exchange.present("application/x-tar", name + ".tar");
        const auto tar = std::make_shared<TarStream>(*entries, path.lastIndexOf('/') + 1,
                                                     [shelf](const QString& file) { return shelf.open(file); });
        streamPieces(call.exchange, {}, [tar] { return tar->next(); });
    });
}

} // namespace

QList<Route> fileRoutes()
{
    return {{"GET", "/jobs/{id}/files", Needs::SeeJob, {"path", "recursive"}, withJob(listFiles)},
            {"GET", "/jobs/{id}/files/content", Needs::SeeJob, {"path", "offset", "length"}, withJob(sendFile)},
            {"GET", "/jobs/{id}/files/download", Needs::SeeJob, {"path"}, withJob(download)}};
}

} // namespace ty::server
