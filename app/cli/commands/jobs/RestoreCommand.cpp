#include "app/cli/support/BatchCommand.h"

namespace ty::cli {

void declareRestore(Command command)
{
    command.runs([batch = BatchCommand(command)](Session& session) {
        return batch.report(batch.apply(session, {JobAction::Restore}), Tr::tr("restored"));
    });
}

} // namespace ty::cli
