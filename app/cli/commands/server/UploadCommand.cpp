#include "app/cli/support/ItemArgument.h"
#include "app/cli/support/Output.h"
#include "app/cli/support/Prompt.h"
#include "models/client/transfer/Placement.h"
#include "models/client/transfer/Upload.h"
#include "models/core/Paths.h"

#include <QFileInfo>

namespace ty::cli {
namespace {

Result<> uploadAndReport(Session& session, const LocalPath& source, const RemotePath& target)
{
    StatusLine line;
    const auto progress = [&line](const UploadProgress& state) { line.show(state.text()); };
    const Result<UploadProgress> done = uploadPath(session.api(), source, target, progress).wait();
    line.show({});
    if (!done)
        return isClusterAway(done.error()) ? done.error() : Error{done.error().code, done.error().firstMessage()};
    printLine(Tr::tr("%1, %2, of which %3 had to be sent.")
                  .arg(counted(static_cast<double>(done->files), Tr::tr("file"), Tr::tr("files")),
                       formatSize(done->totalBytes), formatSize(std::min(done->sentBytes, done->totalBytes))),
              stderr);
    return {};
}

} // namespace

void declareUpload(Command command)
{
    const QString& source = command.text("SOURCE", "A file or a folder on this computer");
    const QString& target =
        command.text("TARGET", "Its path on the server or the cluster. A relative one starts at your home there");
    command.runs([&, &cluster = command.cluster()](Session& session) -> Result<int> {
        const ServerInfo server = TRY(session.ask(session.api().serverInfo()));
        const bool goesInto = QFileInfo(source).isFile() && (target.endsWith('/') || target == "." || target == "~");
        const QString home = JobSpec{.cluster = cluster}.isOnCluster() ? "~" : server.home;
        const QString path = absolutePath(goesInto ? target + '/' + QFileInfo(source).fileName() : target, home, home);
        TRY(uploadAndReport(session, LocalPath{source}, RemotePath{path, cluster}));
        printLine(path);
        return 0;
    });
}

void declareDataUpload(Command command)
{
    const ItemArgument which(command, LibraryKind::Data);
    const QString& cluster = command.text("--cluster NAME", "The cluster to copy it to");
    const QString& from =
        command.text("--from PATH", "A file or a folder on this computer. By default the source's path");
    const QString& to = command.text(
        "--to PATH", "The folder on the cluster (default: its location there, or a place in the work folder)");
    command.runs([&, which, &json = command.json()](Session& session) -> Result<int> {
        if (!JobSpec{.cluster = cluster}.isOnCluster())
            return Error{ErrorCode::Invalid, Tr::tr("Say where to copy it, with --cluster.")};
        const LibraryItem item = TRY(which.findToChange(session));
        const ClusterStatus status = TRY(session.api().clusterStatus(cluster).wait());
        const DataSource source = item.spec.dataSources().value(0);
        if (source.isRemote())
            return Error{ErrorCode::Invalid,
                         Tr::tr("A cluster fetches a URL by itself, so there is nothing to upload.")};
        if (item.builtIn)
            return Error{ErrorCode::Invalid, Tr::tr("It comes with Trainyard. Duplicate it, and upload the copy.")};
        // Another member's item must not choose what leaves this computer.
        if (from.isEmpty() && !session.api().locator().isPersonal())
            return Error{ErrorCode::Invalid,
                         Tr::tr("Its path is on the server. Say with --from where this computer has it.")};
        const QString path = to.isEmpty() ? source.locations.value(status.cluster, usualUploadPath(source, status))
                                          : absolutePath(to, "~", "~");
        TRY(uploadAndReport(session, LocalPath{from.isEmpty() ? source.path : from}, RemotePath{path, status.cluster}));
        const LibraryItem saved =
            TRY(session.api().saveItem(withLocation(item, status.cluster, path), item.key()).wait());
        printLineOrJson(json, saved, path);
        return 0;
    });
}

} // namespace ty::cli
