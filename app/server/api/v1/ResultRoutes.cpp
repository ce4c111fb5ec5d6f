#include "app/server/api/JobQueries.h"
#include "app/server/api/Route.h"
#include "app/server/curves/ImportService.h"
#include "app/server/engines/EngineRegistry.h"
#include "app/server/jobs/actions/JobService.h"
#include "app/server/jobs/files/SnapshotDiff.h"
#include "models/results/Results.h"

namespace ty::server {
namespace {

Deferred<JobResults> readResults(CurveService& curveService, const Job& job)
{
    return curveService.read(job, {.curvesSince = QString()}, [job](const JobCurves::Reading& reading) {
        return resultsOf(job, reading.curves, reading.parameters, reading.provenance);
    });
}

Async<Answer> showResults(RouteCall& call, const Job& job, CurveService& curveService)
{
    co_return http::Response::json(co_await readResults(curveService, job).on(call.owner()));
}

Async<Answer> showCheckpoints(RouteCall& call, const Job& job, EngineRegistry& engines, CurveService& curveService)
{
    const std::shared_ptr<const Account> account = CO_TRY(co_await engines.reachFilesOf(job).on(call.owner()));
    const QList<Checkpoint> checkpoints =
        co_await inBackground([=] { return checkpointsOf(job, *account); }).on(call.owner());
    QMap<int, CurveSet> curves;
    for (const Checkpoint& checkpoint : checkpoints) {
        constexpr qsizetype mostAttempts = 8; // Each holds its own copy of the points.
        const int attempt = attemptThatSaved(job, checkpoint);
        if (curves.contains(attempt) || curves.size() == mostAttempts)
            continue;
        const JobCurves::Wanted wanted{.curvesSince = QString(),
                                       .attempt = attempt < job.current().number ? attempt : 0};
        curves[attempt] = (co_await curveService.read(job, wanted, std::identity()).on(call.owner())).curves;
    }
    const auto describe = [=] { return http::Response::json(Page<Checkpoint>{withFigures(checkpoints, job, curves)}); };
    co_return co_await inBackground(describe).on(call.owner());
}

Async<Answer> showDifference(RouteCall& call, const Job& job, const JobService& jobs, CurveService& curveService)
{
    if (call.text("from").isEmpty())
        co_return Error::at({{"from", Tr::tr("Give the id of the job to compare this one with.")}});
    const Job other = CO_TRY(jobs.findSeenBy(call.member, call.text("from")));
    const Provenance before = (co_await readResults(curveService, other).on(call.owner())).provenance;
    const Provenance after = (co_await readResults(curveService, job).on(call.owner())).provenance;
    JobDifference difference{changesBetween(before, after)};
    if (!job.spec.snapshot.isEmpty() && !other.spec.snapshot.isEmpty()) {
        const auto compare = [from = call.files.snapshot(other.spec.snapshot),
                              to = call.files.snapshot(job.spec.snapshot)] { return diffOfSnapshots(from, to); };
        difference.code = withoutSecretFiles(CO_TRY(co_await inBackground(compare).on(call.owner())));
    } else if (before.diff != after.diff) { // Of a job that ran in place, there is only what git said.
        for (const auto& [name, diff] : {std::pair(other.spec.name, before.diff), {job.spec.name, after.diff}}) {
            if (!diff.isEmpty())
                difference.code += Tr::tr("Not committed in %1:\n").arg(name) + diff;
        }
    }
    co_return http::Response::json(difference);
}

Async<Answer> importRun(RouteCall& call, ImportService& imports)
{
    const QString project = CO_TRY(call.project());
    CO_TRY(forbid(call.member.whyNotSubmit(project)));
    if (call.text("origin").isEmpty())
        co_return Error::at({{"origin", Tr::tr("Give a text that tells this run from all others.")}});
    const RunImport run{project, call.text("name"), call.text("origin"), call.text("place"),
                        call.exchange.request().bodyFile};
    const ImportedRun imported = CO_TRY(co_await imports.import(call.owner(), call.member, run));
    co_return http::Response::json(imported, imported.change == ImportChange::Added ? 201 : 200);
}

} // namespace

QList<Route> resultRoutes()
{
    return {{"GET", "/jobs/{id}/results", Needs::SeeJob, {}, showResults},
            {"GET", "/jobs/{id}/checkpoints", Needs::SeeJob, {}, showCheckpoints},
            {"GET", "/jobs/{id}/diff", Needs::SeeJob, {"from"}, showDifference},
            {"POST", "/imports", Needs::Work, {"origin", "name", "place", "project"}, importRun}};
}

} // namespace ty::server
