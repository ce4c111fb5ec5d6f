#include "app/cli/Command.h"
#include "app/cli/Output.h"
#include "app/cli/Prompt.h"
#include "models/client/Upload.h"

#include <QFileInfo>

namespace ty::cli {

void declareUpload(Command command)
{
    const QString& source = command.text("SOURCE", "A file or a folder on this computer");
    const QString& target = command.text("TARGET", "Its path on the server. A relative one starts at your home there");
    command.runs([&](Session& session) -> Result<int> {
        const Result<> connected = session.connect();
        const Result<ServerInfo> server = connected ? session.api().serverInfo().wait() : connected.error();
        if (!server)
            return server.error();
        const bool goesInto = QFileInfo(source).isFile() && (target.endsWith('/') || target == "." || target == "~");
        const QString path =
            absolutePath(goesInto ? target + '/' + QFileInfo(source).fileName() : target, server->home, server->home);

        const Result<UploadProgress> done = [&] {
            StatusLine line;
            return uploadPath(session.api(), source, path,
                              [&line](const UploadProgress& state) { line.show(state.text()); })
                .wait();
        }();
        if (!done)
            return Error{done.error().code, done.error().fields.value(0, {{}, done.error().message}).message};
        printLine(Tr::tr("%1, %2, of which %3 had to be sent.")
                      .arg(counted(static_cast<double>(done->files), Tr::tr("file"), Tr::tr("files")),
                           formatSize(done->totalBytes), formatSize(std::min(done->sentBytes, done->totalBytes))),
                  stderr);
        printLine(path);
        return 0;
    });
}

void declareBrowse(Command command)
{
    const QStringList& folders = command.texts("FOLDER", "On the server's disk. By default your home there", false);
    command.runs([&folders, &json = command.json()](Session& session) -> Result<int> {
        const QString folder = absolutePath(folders.value(0), "~", "~");
        const Result<> connected = session.connect();
        const Result<Page<FileEntry>> page = connected ? session.api().paths(folder).wait() : connected.error();
        if (!page)
            return page.error();
        QList<QStringList> rows{{"SIZE", "MODIFIED", "NAME"}};
        for (const FileEntry& entry : page->items)
            rows << QStringList{entry.kind == FileKind::File ? formatSize(entry.size) : "", timeText(entry.modifiedAt),
                                entry.name() + (entry.kind == FileKind::Folder ? "/" : "")};
        json ? printJson(page->items) : printTable(rows);
        return 0;
    });
}

} // namespace ty::cli
