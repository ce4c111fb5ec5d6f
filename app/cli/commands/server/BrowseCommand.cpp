#include "app/cli/support/Command.h"
#include "models/core/Paths.h"

namespace ty::cli {

void declareBrowse(Command command)
{
    const QStringList& folders =
        command.texts("FOLDER", "A folder on the server or the cluster (default: your home there)", false);
    command.runs([&folders, &cluster = command.cluster(), &json = command.json()](Session& session) -> Result<int> {
        const QString folder = absolutePath(folders.value(0), "~", "~");
        const Page<FileEntry> page = TRY(session.ask(session.api().paths({folder, cluster})));
        QList<QStringList> rows{{"SIZE", "MODIFIED", "NAME"}};
        for (const FileEntry& entry : page.items)
            rows << QStringList{entry.kind == FileKind::File ? formatSize(entry.size) : "", timeText(entry.modifiedAt),
                                entry.name() + (entry.kind == FileKind::Folder ? "/" : "")};
        printTableOrJson(json, page.items, rows);
        return 0;
    });
}

} // namespace ty::cli
