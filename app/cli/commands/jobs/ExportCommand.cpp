#include "app/cli/support/Command.h"
#include "models/client/transfer/LocalFiles.h"

namespace ty::cli {

void declareExport(Command command)
{
    const Command::JobArgument which = command.job();
    const QString& path = command.text("-o,--output FILE", "Write to this file, and not to standard output");
    const bool& json = command.flag("--json", "Write JSON instead of YAML, as for a file that ends in .json");
    command.runs([&, which](Session& session) -> Result<int> {
        const Job job = TRY(session.findJob(which.job, which.project));
        const QByteArray bytes = TRY(session.api().exportJob(job.id, json || isJsonFile(path)).wait());
        TRY(path.isEmpty() ? printBytes(bytes) : saveFile(path, bytes));
        return 0;
    });
}

} // namespace ty::cli
