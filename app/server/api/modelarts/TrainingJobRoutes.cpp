#include "app/server/jobs/actions/Batches.h"
#include "app/server/api/JobActions.h"
#include "app/server/api/translation/Field.h"
#include "app/server/api/translation/Translation.h"
#include "app/server/api/modelarts/JobReply.h"
#include "app/server/api/modelarts/JobRequest.h"
#include "app/server/api/modelarts/ModelArts.h"

namespace ty::server::modelarts {
namespace {

Result<> createJob(RouteCall& call)
{
    if (Result<> allowed = forbid(call.member.whyNotSubmit(call.scope)); !allowed)
        return allowed;
    const Result<JobRequest> request = JobRequest::read(call);
    if (!request)
        return request.error();
    const auto done = [call, note = request->note](const Result<Job>& job) {
        if (!job) {
            call.settle(inRequestsWords(job.error()));
            return;
        }
        call.services.notes.set(job->id, topic, note);
        call.respondWhenStored(jsonReply(writeJob(*job, call), 201));
    };
    return submitJob(call, {.spec = request->spec, .takesFreeName = true, .done = done});
}

Result<> showJob(RouteCall& call)
{
    call.exchange.respond(jsonReply(writeJob(call.job, call)));
    return {};
}

Result<> describeJob(RouteCall& call)
{
    Body body(call.exchange.request().body);
    const QString description =
        (body["description"].isPresent() ? body["description"] : body["description"].required()).text();
    const Result<Job> job = body.check() ? call.services.jobs.describe(call.id, description) : body.check().error();
    if (!job)
        return job.error();
    call.respondWhenStored({200});
    return {};
}

void deleteEnded(const RouteCall& call)
{
    applyToJob(call, {JobAction::Delete}, [call](const Job&) { call.respondWhenStored({202}); });
}

/// A job can be deleted in any phase there, and here only once its processes have gone.
Result<> stopAndDelete(RouteCall& call)
{
    if (!holdsResources(call.job.status())) {
        deleteEnded(call);
        return {};
    }
    if (const Result<Job> stopping = stopJob(call, {.now = !call.job.external}); !stopping)
        return stopping.error();
    awaitJob(
        call, [](const Job& job) { return !holdsResources(job.status()); }, std::chrono::seconds(50),
        [call](const Result<Job>&) { deleteEnded(call); });
    return {};
}

Result<> act(RouteCall& call)
{
    Body body(call.exchange.request().body);
    std::ignore = body["action_type"].required().choice({"terminate"});
    const Result<Job> job = body.check() ? stopJob(call) : body.check().error();
    if (!job)
        return job.error();
    call.respondWhenStored(jsonReply(writeJob(*job, call), 202));
    return {};
}

} // namespace

QList<Route> trainingJobRoutes()
{
    return {{"POST", "/v2/{project}/training-jobs", Needs::Member, {}, createJob},
            {"GET", "/v2/{project}/training-jobs/{id}", Needs::SeeJob, {}, showJob},
            {"PUT", "/v2/{project}/training-jobs/{id}", Needs::ControlJob, {}, describeJob},
            {"DELETE", "/v2/{project}/training-jobs/{id}", Needs::ControlJob, {}, stopAndDelete},
            {"POST", "/v2/{project}/training-jobs/{id}/actions", Needs::ControlJob, {}, act}};
}

} // namespace ty::server::modelarts
