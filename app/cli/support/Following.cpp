#include "app/cli/support/Following.h"

#include "app/cli/support/Output.h"

namespace ty::cli {

Error followWithJson()
{
    return {ErrorCode::Invalid, Tr::tr("--follow and --json would both print to standard output. Use one.")};
}

Result<int> followToEnd(Session& session, const Job& job)
{
    TRY(session.followLog({job.id, 1}));
    const Job ended = TRY(session.waitForEnd(job.id));
    return reportEnd(ended, stderr);
}

int reportEnd(const Job& job, FILE* stream)
{
    printLine(QString("%1: %2. %3").arg(job.spec.name, keyOf(job.status()), job.current().reason.text), stream);
    return job.status() == JobStatus::Completed ? 0 : 1;
}

} // namespace ty::cli
