#include "app/cli/support/Command.h"
#include "app/cli/support/Prompt.h"
#include "models/client/transfer/Download.h"

#include <QDir>
#include <QElapsedTimer>

namespace ty::cli {
namespace {

Result<int> downloadTo(Api& api, const Job& job, const QString& path, FileScope scope, const QString& destination)
{
    StatusLine line;
    QElapsedTimer clock;
    clock.start();
    const auto progress = [&](const DownloadState& state) {
        if (clock.elapsed() > 200 && clock.restart() > 0)
            line.show(Tr::tr("%1 of %2").arg(formatSize(state.bytes), formatSize(state.totalBytes)));
    };
    // As cp does: into a folder that exists, and otherwise under that name.
    const QString target =
        QFileInfo(destination).isDir() ? destination + '/' + QDir::cleanPath(path).section('/', -1) : destination;
    const Result<DownloadState> state = downloadJobFiles(api, job.id, path, scope, LocalPath{target}, progress).wait();
    line.show({});
    if (!state)
        return state.error();
    for (const QString& left : state->passedOver)
        printNote(Tr::tr("%1 is not a file in the job's folders, and was left out.").arg(inQuotes(left)));
    printLine(Tr::tr("%1, %2: %3")
                  .arg(counted(static_cast<double>(state->files), Tr::tr("file"), Tr::tr("files")),
                       formatSize(state->bytes), QDir::cleanPath(target)));
    return 0;
}

} // namespace

void declareFiles(Command command)
{
    const Command::JobArgument which = command.job();
    const QStringList& paths = command.texts("PATH", "A path that starts with code, output or checkpoints", false);
    const bool& recursive = command.flag("-r,--recursive", "List what is in the folders too");
    const bool& onlyResults = command.flag("--results", "Show only what the job wrote, without its code");
    const bool& prints = command.flag("--cat", "Print the file");
    const QString& destination = command.text("-o,--download TARGET", "Copy the file or the folder to this place");
    const bool& json = command.json();
    command.runs([&, which](Session& session) -> Result<int> {
        if (paths.size() > 1)
            return Error{ErrorCode::Invalid, Tr::tr("Give one path.")};
        const Job job = TRY(session.findJob(which.job, which.project));
        const FileScope scope = onlyResults ? FileScope::Results : FileScope::All;
        if (!destination.isEmpty())
            return downloadTo(session.api(), job, paths.value(0), scope, destination);
        if (prints) {
            const auto print = [](const QByteArray& bytes) { return printBytes(bytes); };
            TRY(session.api().fileBytes(job.id, paths.value(0), {}, print).wait());
            return 0;
        }
        const Page<FileEntry> listed = TRY(session.api().files(job.id, paths.value(0), recursive, scope).wait());
        QList<QStringList> rows{{"SIZE", "MODIFIED", "PATH"}};
        for (const FileEntry& entry : listed.items)
            rows << QStringList{entry.kind == FileKind::File ? formatSize(entry.size) : "-", timeText(entry.modifiedAt),
                                entry.path + (entry.kind == FileKind::Folder ? "/" : "")};
        printTableOrJson(json, listed.items, rows);
        return 0;
    });
}

} // namespace ty::cli
