#include "app/server/api/modelarts/JobReply.h"
#include "app/server/api/modelarts/JobRequest.h"
#include "app/server/api/modelarts/ModelArts.h"
#include "app/server/api/translation/Field.h"
#include "app/server/api/translation/Translation.h"
#include "app/server/jobs/actions/Batches.h"
#include "app/server/storage/NoteStore.h"

namespace ty::server::modelarts {
namespace {

Async<Answer> createJob(RouteCall& call, Dispatcher& dispatcher, EngineRegistry& engines, SubmitService& submits)
{
    CO_TRY(forbid(call.member.whyNotSubmit(call.scope)));
    const JobRequest request = CO_TRY(JobRequest::read(call, dispatcher, engines));
    const Result<Job> job =
        co_await submits.submit(call.owner(), call.member, {.spec = request.spec, .takesFreeName = true});
    if (!job)
        co_return inRequestsWords(job.error());
    NoteStore(call.database).set(job->id, topic, request.note);
    co_return jsonReply(writeJob(*job, call, dispatcher, engines), 201);
}

Answer showJob(RouteCall& call, Dispatcher& dispatcher, EngineRegistry& engines)
{
    return jsonReply(writeJob(call.job, call, dispatcher, engines));
}

Answer describeJob(RouteCall& call, JobService& jobs)
{
    Body body(call.body());
    const QString description =
        (body["description"].isPresent() ? body["description"] : body["description"].required()).text();
    TRY(body.check());
    TRY(jobs.describe(call.id, description));
    return http::Response{200};
}

/// ModelArts deletes a job in any phase, and Trainyard only once its processes have gone.
Async<Answer> stopAndDelete(RouteCall& call, Batches& batches, JobService& jobs)
{
    if (holdsResources(call.job.status())) {
        CO_TRY(stopJob(jobs, call.auditLog, call.caller, call.id, {.now = !call.job.external}));
        const auto hasStopped = [](const Job& job) { return !holdsResources(job.status()); };
        co_await jobs.reaches(call.id, hasStopped, std::chrono::seconds(50)).on(call.owner());
    }
    CO_TRY(co_await batches.applyToJob(call.owner(), call.member, call.caller, call.id, {JobAction::Delete}));
    co_return http::Response{202};
}

Answer act(RouteCall& call, Dispatcher& dispatcher, EngineRegistry& engines, JobService& jobs)
{
    Body body(call.body());
    std::ignore = body["action_type"].required().choice({"terminate"});
    TRY(body.check());
    const Job job = TRY(stopJob(jobs, call.auditLog, call.caller, call.id));
    return jsonReply(writeJob(job, call, dispatcher, engines), 202);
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
