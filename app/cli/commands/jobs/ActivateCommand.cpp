#include "app/cli/support/BatchCommand.h"

namespace ty::cli {

void declareActivate(Command command)
{
    command.runs([batch = BatchCommand(command)](Session& session) {
        return batch.report(batch.apply(session, {JobAction::Activate}));
    });
}

} // namespace ty::cli
