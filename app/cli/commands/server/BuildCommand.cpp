#include "app/cli/support/Command.h"
#include "app/cli/support/ItemArgument.h"
#include "models/client/transfer/LocalFiles.h"

namespace ty::cli {

void declareEnvironmentBuild(Command command)
{
    const ItemArgument which(command, LibraryKind::Environment);
    const QString& file = command.text("FILE", "An environment.yml, or - for standard input");
    const QString& cluster = command.text("--cluster NAME", "The cluster to build it on");
    const bool& follow =
        command.flag("-f,--follow", "Print the log until the build ends, and exit 0 only if it completed");
    command.runs([&, which, &json = command.json()](Session& session) -> Result<int> {
        if (cluster.isEmpty())
            return Error{ErrorCode::Invalid, Tr::tr("Say where to build it, with --cluster.")};
        if (follow && json)
            return followWithJson();
        const QByteArray recipe = TRY(readSmallFile(file));
        const Result<LibraryItem> item = which.findToChange(session);
        if (!item && item.error().code != ErrorCode::NotFound)
            return item.error();
        const ItemKey key = item ? item->key() : ItemKey{LibraryKind::Environment, which.name, which.project};
        const Job job = TRY(session.api().buildEnvironment(key, cluster, recipe).wait());
        printLineOrJson(json, job, job.id, follow ? stderr : stdout);
        return follow ? session.followToEnd({job}) : 0;
    });
}

} // namespace ty::cli
