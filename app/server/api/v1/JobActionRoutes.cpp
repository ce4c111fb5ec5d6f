#include "app/server/api/RequestBody.h"
#include "app/server/api/Route.h"
#include "app/server/jobs/actions/Batches.h"
#include "models/domain/job/JobName.h"

namespace ty::server {
namespace {

Async<Answer> answerBatch(RouteCall& call, Batches& batches)
{
    static const QList<Key<JobBatch>> keys{
        choiceKey("action", &JobBatch::action), wordsKey("jobs", &JobBatch::jobs),
        switchKey("now", &JobBatch::now),       switchKey("discardCheckpoints", &JobBatch::discardCheckpoints),
        switchKey("brief", &JobBatch::brief),   switchKey("overwrite", &JobBatch::overwrite)};
    const JobBatch batch = CO_TRY(readBody(call, keys, "action: stop, jobs: [ID]"));
    if (!batch.action || batch.action == JobAction::Connect)
        call.refuse("action", Tr::tr("Give stop, pause, activate, rerun, delete, restore or purge."));
    if (batch.jobs.isEmpty())
        call.refuse("jobs", Tr::tr("Give the id of at least one job or sweep."));
    if (batch.action != JobAction::Stop && (batch.now || batch.discardCheckpoints))
        call.refuse(batch.now ? "now" : "discardCheckpoints", Tr::tr("This is only for the action stop."));
    if (batch.action != JobAction::Rerun && batch.overwrite)
        call.refuse("overwrite", Tr::tr("This is only for the action rerun."));
    CO_TRY(call.check());
    const BatchResult result = CO_TRY(co_await batches.apply(call.member, call.caller, batch).on(call.owner()));
    co_return http::Response::json(result);
}

Handled answerWithJob(RouteCall& call, Batches& batches, JobBatch batch)
{
    CO_TRY(call.check());
    const Job job = CO_TRY(co_await batches.applyToJob(call.owner(), call.member, call.caller, call.id, batch));
    if (batch.action == JobAction::Rerun)
        call.respondCreated(job);
    else if (batch.action == JobAction::Delete || batch.action == JobAction::Purge)
        call.respondWhenStored({204});
    else
        call.respondWhenStored(http::Response::json(job));
    co_return {};
}

auto answering(JobAction action)
{
    return [action](RouteCall& call, Batches& batches) { return answerWithJob(call, batches, {action}); };
}

Handled answerStop(RouteCall& call, Batches& batches)
{
    return answerWithJob(call, batches, {JobAction::Stop, {}, call.flag("now"), call.flag("discardCheckpoints")});
}

Handled answerRerun(RouteCall& call, Batches& batches)
{
    return answerWithJob(call, batches, {.action = JobAction::Rerun, .overwrite = call.flag("overwrite")});
}

Handled answerDelete(RouteCall& call, Batches& batches)
{
    return answerWithJob(call, batches, {call.flag("purge") ? JobAction::Purge : JobAction::Delete});
}

Async<Answer> answerSweepStop(RouteCall& call, Batches& batches)
{
    if (!isGroupId(call.id))
        co_return noSuchSweep(call.id);
    BatchResult result =
        CO_TRY(co_await batches.apply(call.member, call.caller, {JobAction::Stop, {call.id}}).on(call.owner()));
    if (!result.refusals.isEmpty())
        co_return result.refusals.first().error();
    std::ranges::reverse(result.items); // Newest first, as in every list.
    co_return http::Response::json(Page<Job>{result.items});
}

} // namespace

/// The routes that need only a member also reach into the trash, and check the rights to each job themselves.
QList<Route> jobActionRoutes()
{
    return {
        {"POST", "/jobs/batch", Needs::Member, {}, answerBatch},
        {"POST", "/groups/{id}/stop", Needs::Member, {}, answerSweepStop},
        {"POST", "/jobs/{id}/stop", Needs::ControlJob, {"now", "discardCheckpoints"}, answerStop},
        {"POST", "/jobs/{id}/pause", Needs::ControlJob, {}, answering(JobAction::Pause)},
        {"POST", "/jobs/{id}/activate", Needs::ControlJob, {}, answering(JobAction::Activate)},
        {"POST", "/jobs/{id}/rerun", Needs::EnterJob, {"overwrite"}, answerRerun},
        {"DELETE", "/jobs/{id}", Needs::Member, {"purge"}, answerDelete},
        {"POST", "/jobs/{id}/restore", Needs::Member, {}, answering(JobAction::Restore)},
    };
}

} // namespace ty::server
