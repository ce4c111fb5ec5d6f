#include "app/server/api/JobQueries.h"
#include "app/server/api/tensorone/TensorOne.h"
#include "app/server/api/tensorone/TrainingReply.h"
#include "app/server/api/tensorone/TrainingRequest.h"
#include "app/server/api/translation/Field.h"
#include "app/server/api/translation/Translation.h"
#include "app/server/curves/CurveService.h"
#include "app/server/jobs/actions/Batches.h"
#include "app/server/jobs/actions/JobService.h"
#include "app/server/jobs/submit/SubmitService.h"
#include "app/server/storage/NoteStore.h"

namespace ty::server::tensorone {
namespace {

/// A query parameter of the wrong form is a 400 in TensorOne.
Result<> checkQuery(const RouteCall& call)
{
    return call.check() ? Result<>() : Error::at(call.check().error().fields, ErrorCode::Malformed);
}

Async<Answer> createTraining(RouteCall& call, Dispatcher& dispatcher, const Estimator& estimator,
                             JobRepository& repository, SubmitService& submits)
{
    const QString project = CO_TRY(call.project());
    CO_TRY(forbid(call.member.whyNotSubmit(project)));
    const TrainingRequest request = CO_TRY(TrainingRequest::read(call, project, dispatcher));
    const Result<Job> job =
        co_await submits.submit(call.owner(), call.member, {.spec = request.spec, .takesFreeName = true});
    if (!job)
        co_return request.inItsWords(job.error());
    NoteStore(call.database).set(job->id, topic, request.configuration);
    for (const QString& notice : request.notices)
        repository.addEvent(job->id, {.time = job->createdAt, .kind = EventKind::Notice, .message = notice});
    co_return jsonReply(writeBrief(*job, estimator.estimate(*job)), 201);
}

Async<Answer> listTrainings(RouteCall& call, const Estimator& estimator, JobService& jobs, JobStore& jobStore)
{
    const qint64 offset = call.number("offset", 0, 0);
    const qint64 limit = call.number("limit", 50, 1, 100);
    const QString status =
        call.text("status").isEmpty()
            ? QString()
            : call.word("status", {"queued", "initializing", "running", "paused", "completed", "failed", "cancelled"});
    const QString project = CO_TRY(call.project());
    CO_TRY(checkQuery(call));
    const QStringList among = call.text("project").isEmpty() ? call.member.roles.keys() : QStringList(project);
    const auto isWanted = [status](const JobHeading& job) {
        return status.isEmpty() || statusOf(job.status) == status;
    };
    const QList<JobHeading> found = CO_TRY(co_await findHeadings(jobStore, among, isWanted).on(call.owner()));
    QJsonArray items;
    for (const JobHeading& heading : found.mid(offset, limit)) {
        if (const Result<Job> job = jobs.find(heading.id))
            items << writeBrief(*job, estimator.estimate(*job));
    }
    co_return jsonReply({{"jobs", items}, {"totalCount", found.size()}, {"limit", limit}, {"offset", offset}});
}

/// What of a job's details is on the disk.
struct DiskDetails {
    QJsonObject parts;
    QList<Checkpoint> checkpoints;
    std::optional<qint64> step;
};

Async<Answer> showTraining(RouteCall& call, CurveService& curveService, EngineRegistry& engines,
                           const Estimator& estimator, const ServerInfo& serverInfo)
{
    const Job& job = call.job;
    const bool wantsMetrics = call.text("includeMetrics").isEmpty() || call.flag("includeMetrics");
    const bool wantsLog = call.flag("includeLogs");
    const qint64 lines = call.number("logLines", 100, 1, 1000);
    const TaskLogs log = call.log(job);
    CO_TRY(checkQuery(call));
    if (wantsLog)
        CO_TRY(call.checkLogRight());
    const QList<SampledTask> tasks =
        holdsResources(job.status()) ? sampledTasks(job, job.current(), call.files) : QList<SampledTask>();
    // The rest is known while its cluster is away, so then only the checkpoints are missing.
    const auto there = engines.filesOf(job);
    const auto account = there ? there : call.files.accountOf(job).borrowed();
    const auto read = [=](const JobCurves::Reading& reading) {
        DiskDetails found{
            {{"resourceUsage", writeUsage(tasks)}}, checkpointsOf(job, *account), lastStepOf(reading.curves)};
        if (wantsMetrics)
            found.parts["metrics"] = writeMetrics(reading.curves);
        if (wantsLog)
            found.parts["logs"] = QJsonArray::fromStringList(log.open().tail(lines));
        return found;
    };
    const DiskDetails found = co_await curveService.read(job, {.curvesSince = QString()}, read).on(call.owner());
    QJsonObject details = writeDetails(job, found.step, call, estimator);
    for (const QString& key : found.parts.keys())
        details[key] = found.parts[key];
    details["checkpoints"] = writeCheckpoints(found.checkpoints, call, serverInfo);
    co_return jsonReply(details);
}

Async<Answer> listCheckpoints(RouteCall& call, EngineRegistry& engines, const ServerInfo& serverInfo)
{
    const std::shared_ptr<const Account> account = CO_TRY(co_await engines.reachFilesOf(call.job).on(call.owner()));
    const auto find = [job = call.job, account] { return checkpointsOf(job, *account); };
    const QList<Checkpoint> found = co_await inBackground(find).on(call.owner());
    const QJsonArray checkpoints = writeCheckpoints(found, call, serverInfo);
    co_return jsonReply({{"jobId", call.id}, {"totalCount", checkpoints.size()}, {"checkpoints", checkpoints}});
}

Answer cancel(RouteCall& call, JobService& jobs)
{
    Body body(call.body());
    const QString reason = body["reason"].text().simplified();
    const StopOptions options{
        body["force"].flag().value_or(false), body["preserveCheckpoints"].flag() == false,
        reason.isEmpty() ? QString()
                         : Tr::tr("%1 gave this reason for the Stop: %2").arg(call.member.name, reason.left(1000))};
    TRY(body.check());
    const Job job = TRY(stopJob(jobs, call.auditLog, call.caller, call.id, options));
    return jsonReply({{"jobId", job.id}, {"status", hasEnded(job.status()) ? "cancelled" : "cancelling"}});
}

template <bool isPaused>
Async<Answer> setPaused(RouteCall& call, JobService& jobs)
{
    if (!isPaused && call.job.status() != JobStatus::Paused)
        co_return Error{ErrorCode::Conflict, Tr::tr("Only a paused job can be resumed.")};
    // The answer waits a little until the tasks have obeyed, so that its status is true.
    const JobStatus before = CO_TRY(jobs.setPaused(call.id, isPaused)).status();
    const auto hasObeyed = [before](const Job& job) { return job.status() != before; };
    co_await jobs.reaches(call.id, hasObeyed, std::chrono::seconds(5)).on(call.owner());
    const Job job = CO_TRY(jobs.find(call.id));
    co_return jsonReply({{"jobId", job.id}, {"status", statusOf(job.status())}});
}

} // namespace

QList<Route> trainingRoutes()
{
    return {{"POST", "/jobs", Needs::Member, {}, createTraining},
            {"GET", "/jobs", Needs::Member, {}, listTrainings},
            {"GET", "/jobs/{id}", Needs::SeeJob, {}, showTraining},
            {"GET", "/jobs/{id}/checkpoints", Needs::SeeJob, {}, listCheckpoints},
            {"POST", "/jobs/{id}/cancel", Needs::ControlJob, {}, cancel},
            {"POST", "/jobs/{id}/pause", Needs::ControlJob, {}, setPaused<true>},
            {"POST", "/jobs/{id}/resume", Needs::ControlJob, {}, setPaused<false>}};
}

} // namespace ty::server::tensorone
