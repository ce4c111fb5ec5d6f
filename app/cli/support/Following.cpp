#include "app/cli/support/Following.h"

#include "app/cli/support/Output.h"

namespace ty::cli {

Error followWithJson()
{
    return {ErrorCode::Invalid, Tr::tr("--follow and --json would both print to standard output. Use one.")};
}

Result<int> followToEnd(Session& session, const Job& job)
{
    const Result<> printed = session.followLog({job.id, 1});
    const Result<Job> ended = printed ? session.waitForEnd(job.id) : printed.error();
    return ended ? Result(reportEnd(*ended, stderr)) : ended.error();
}

int reportEnd(const Job& job, FILE* stream)
{
    printLine(QString("%1: %2. %3").arg(job.spec.name, keyOf(job.status()), job.current().reason.text), stream);
    return job.status() == JobStatus::Completed ? 0 : 1;
}

} // namespace ty::cli
