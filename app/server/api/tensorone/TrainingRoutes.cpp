#include "app/server/api/JobActions.h"
#include "app/server/api/tensorone/TensorOne.h"
#include "app/server/api/tensorone/TrainingReply.h"
#include "app/server/api/tensorone/TrainingRequest.h"
#include "app/server/api/translation/Field.h"
#include "app/server/api/translation/Translation.h"
#include "app/server/jobs/lifecycle/ClusterJobs.h"

namespace ty::server::tensorone {
namespace {

/// A query parameter of the wrong form is a 400 there.
Result<> checkQuery(const RouteCall& call)
{
    return call.check() ? Result<>() : Error::at(call.check().error().fields, ErrorCode::Malformed);
}

Result<> createTraining(RouteCall& call)
{
    const Result<QString> project = call.project();
    if (Result<> allowed = project ? forbid(call.member.whyNotSubmit(*project)) : project.error(); !allowed)
        return allowed;
    const Result<TrainingRequest> request = TrainingRequest::read(call, *project);
    if (!request)
        return request.error();
    const auto done = [call, request = *request](const Result<Job>& job) {
        if (!job) {
            call.settle(request.inItsWords(job.error()));
            return;
        }
        call.services.notes.set(job->id, topic, request.configuration);
        for (const QString& notice : request.notices)
            call.services.repository.addEvent(job->id,
                                              {.time = job->createdAt, .kind = EventKind::Notice, .message = notice});
        call.respondWhenStored(jsonReply(writeBrief(*job, call.services.estimator.estimate(*job)), 201));
    };
    return submitJob(call, {.spec = request->spec, .takesFreeName = true, .done = done});
}

Result<> listTrainings(RouteCall& call)
{
    const qint64 offset = call.number("offset", 0, 0);
    const qint64 limit = call.number("limit", 50, 1, 100);
    const QString status =
        call.text("status").isEmpty()
            ? QString()
            : call.word("status", {"queued", "initializing", "running", "paused", "completed", "failed", "cancelled"});
    const Result<QString> project = call.project();
    if (!checkQuery(call) || !project)
        return project ? checkQuery(call) : project.error();
    const QStringList among = call.text("project").isEmpty() ? call.member.roles.keys() : QStringList(*project);
    const auto isWanted = [status](const JobHeading& job) {
        return status.isEmpty() || statusOf(job.status) == status;
    };
    findHeadings(call, among, isWanted, [=](const QList<JobHeading>& found) {
        QJsonArray jobs;
        for (const JobHeading& heading : found.mid(offset, limit)) {
            if (const Result<Job> job = call.services.jobs.find(heading.id))
                jobs << writeBrief(*job, call.services.estimator.estimate(*job));
        }
        call.exchange.respond(
            jsonReply({{"jobs", jobs}, {"totalCount", found.size()}, {"limit", limit}, {"offset", offset}}));
    });
    return {};
}

/// What of a job's details is on the disk.
struct Findings {
    QJsonObject parts;
    QList<Checkpoint> checkpoints;
    std::optional<qint64> step;
};

Result<> showTraining(RouteCall& call)
{
    const Job& job = call.job;
    const bool wantsMetrics = call.text("includeMetrics").isEmpty() || call.flag("includeMetrics");
    const bool wantsLog = call.flag("includeLogs");
    const qint64 lines = call.number("logLines", 100, 1, 1000);
    const TaskLogs log = call.log(job);
    if (Result<> fine = checkQuery(call) && wantsLog ? call.checkLogRight() : checkQuery(call); !fine)
        return fine;
    const QList<SampledTask> tasks =
        holdsResources(job.status()) ? sampledTasks(job, job.current(), call.services.files) : QList<SampledTask>();
    const auto find = [=](const std::shared_ptr<const Account>& account) {
        const auto read = [=](const JobCurves::Reading& reading) {
            Findings found{
                {{"resourceUsage", writeUsage(tasks)}}, checkpointsOf(job, *account), lastStepOf(reading.curves)};
            if (wantsMetrics)
                found.parts["metrics"] = writeMetrics(reading.curves);
            if (wantsLog)
                found.parts["logs"] = QJsonArray::fromStringList(log.open().tail(lines));
            return found;
        };
        call.services.curves.read(job, {.curvesSince = QString()}, &call.exchange, read, [call](const Findings& found) {
            QJsonObject details = writeDetails(call.job, found.step, call);
            for (const QString& key : found.parts.keys())
                details[key] = found.parts[key];
            details["checkpoints"] = writeCheckpoints(found.checkpoints, call);
            call.exchange.respond(jsonReply(details));
        });
    };
    // The rest is known while its cluster is away, so then only the checkpoints are missing.
    const auto there = filesOf(job, call.services.files, call.services.engines);
    find(there ? there : call.services.files.accountOf(job).borrowed());
    return {};
}

Result<> listCheckpoints(RouteCall& call)
{
    return call.withFilesOf(call.job, [call](const std::shared_ptr<const Account>& account) {
        inBackground([job = call.job, account] { return checkpointsOf(job, *account); }).then(&call.exchange, [call](const QList<Checkpoint>& found) {
                const QJsonArray checkpoints = writeCheckpoints(found, call);
                call.exchange.respond(
                    jsonReply({{"jobId", call.id}, {"totalCount", checkpoints.size()}, {"checkpoints", checkpoints}}));
            });
    });
}

Result<> cancel(RouteCall& call)
{
    Body body(call.exchange.request().body);
    const QString reason = body["reason"].text().simplified();
    const StopOptions options{
        body["force"].flag().value_or(false), body["preserveCheckpoints"].flag() == false,
        reason.isEmpty() ? QString()
                         : Tr::tr("%1 gave this reason for the Stop: %2").arg(call.member.name, reason.left(1000))};
    const Result<Job> job = body.check() ? stopJob(call, options) : body.check().error();
    if (!job)
        return job.error();
    call.respondWhenStored(
        jsonReply({{"jobId", job->id}, {"status", hasEnded(job->status()) ? "cancelled" : "cancelling"}}));
    return {};
}

Result<> pauseOrResume(const RouteCall& call, bool isPaused)
{
    if (!isPaused && call.job.status() != JobStatus::Paused)
        return Error{ErrorCode::Conflict, Tr::tr("Only a paused job can be resumed.")};
    return setPaused(call, isPaused, [call](const Result<Job>& job) {
        job ? call.respondWhenStored(jsonReply({{"jobId", job->id}, {"status", statusOf(job->status())}}))
            : call.settle(job.error());
    });
}

} // namespace

QList<Route> trainingRoutes()
{
    return {
        {"POST", "/jobs", Needs::Member, {}, createTraining},
        {"GET", "/jobs", Needs::Member, {}, listTrainings},
        {"GET", "/jobs/{id}", Needs::SeeJob, {}, showTraining},
        {"GET", "/jobs/{id}/checkpoints", Needs::SeeJob, {}, listCheckpoints},
        {"POST", "/jobs/{id}/cancel", Needs::ControlJob, {}, cancel},
        {"POST", "/jobs/{id}/pause", Needs::ControlJob, {}, [](RouteCall& call) { return pauseOrResume(call, true); }},
        {"POST", "/jobs/{id}/resume", Needs::ControlJob, {}, [](RouteCall& call) {
             return pauseOrResume(call, false);
         }}};
}

} // namespace ty::server::tensorone
