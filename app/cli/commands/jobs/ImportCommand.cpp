#include "app/cli/support/Command.h"
#include "models/client/transfer/Import.h"

#include <QFileInfo>

namespace ty::cli {

void declareImport(Command command)
{
    const QString& folder =
        command.text("FOLDER", "A folder such as wandb, mlruns or lightning_logs, or a project that has them");
    const QString& project = command.text("--project NAME", "The project that the imported jobs belong to");
    command.runs([&, &json = command.json()](Session& session) -> Result<int> {
        const LocalPath path{QFileInfo(folder).absoluteFilePath()};
        const QList<ImportedRun> runs = TRY(session.ask(importRuns(session.api(), path, project, [](auto, auto) {})));
        QList<QStringList> rows{{"ID", "NAME", "CHANGE"}};
        for (const ImportedRun& run : runs)
            rows << QStringList{run.id, run.name, keyOf(run.change)};
        printTableOrJson(json, runs, rows);
        printLine(describeImport(runs), stderr);
        return 0;
    });
}

} // namespace ty::cli
