#include "app/server/jobs/actions/Batches.h"
#include "app/server/api/RequestBody.h"
#include "app/server/api/Route.h"
#include "models/domain/job/JobName.h"

namespace ty::server {
namespace {

Result<> answerBatch(RouteCall& call)
{
    static const QList<Key<JobBatch>> keys{
        choiceKey("action", &JobBatch::action), wordsKey("jobs", &JobBatch::jobs),
        switchKey("now", &JobBatch::now),       switchKey("discardCheckpoints", &JobBatch::discardCheckpoints),
        switchKey("brief", &JobBatch::brief),   switchKey("overwrite", &JobBatch::overwrite)};
    const Result<JobBatch> batch = readBody(call, keys, "action: stop, jobs: [ID]");
    if (!batch)
        return batch.error();
    if (!batch->action || batch->action == JobAction::Connect)
        call.refuse("action", Tr::tr("Give stop, pause, activate, rerun, delete, restore or purge."));
    if (batch->jobs.isEmpty())
        call.refuse("jobs", Tr::tr("Give the id of at least one job or sweep."));
    if (batch->action != JobAction::Stop && (batch->now || batch->discardCheckpoints))
        call.refuse(batch->now ? "now" : "discardCheckpoints", Tr::tr("This is only for the action stop."));
    if (batch->action != JobAction::Rerun && batch->overwrite)
        call.refuse("overwrite", Tr::tr("This is only for the action rerun."));
    if (call.check())
        applyBatch(call, *batch,
                   [call](const BatchResult& result) { call.respondWhenStored(http::Response::json(result)); });
    return call.check();
}

Result<> answerWithJob(RouteCall& call, const JobBatch& batch)
{
    if (call.check())
        applyToJob(call, batch, [call](const Job& job) { call.respondWhenStored(http::Response::json(job)); });
    return call.check();
}

auto answering(JobAction action)
{
    return [action](RouteCall& call) { return answerWithJob(call, {action}); };
}

Result<> answerStop(RouteCall& call)
{
    return answerWithJob(call, {JobAction::Stop, {}, call.flag("now"), call.flag("discardCheckpoints")});
}

Result<> answerRerun(RouteCall& call)
{
    const JobBatch batch{.action = JobAction::Rerun, .overwrite = call.flag("overwrite")};
    if (call.check())
        applyToJob(call, batch, [call](const Job& made) { call.respondCreated(made); });
    return call.check();
}

Result<> answerDelete(RouteCall& call)
{
    const JobAction action = call.flag("purge") ? JobAction::Purge : JobAction::Delete;
    if (call.check())
        applyToJob(call, {action}, [call](const Job&) { call.respondWhenStored({204}); });
    return call.check();
}

Result<> answerSweepStop(RouteCall& call)
{
    if (!isGroupId(call.id))
        return noSuchSweep(call.id);
    applyBatch(call, {JobAction::Stop, {call.id}}, [call](BatchResult result) {
        std::ranges::reverse(result.items); // Newest first, as in every list.
        if (result.refusals.isEmpty())
            call.respondWhenStored(http::Response::json(Page<Job>{result.items}));
        else
            call.settle(result.refusals.first().error());
    });
    return {};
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
