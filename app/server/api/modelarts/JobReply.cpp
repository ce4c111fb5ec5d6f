#include "app/server/api/modelarts/JobReply.h"

#include "app/server/api/modelarts/Catalog.h"
#include "app/server/api/modelarts/JobRequest.h"
#include "app/server/api/modelarts/ModelArts.h"
#include "app/server/api/modelarts/Program.h"
#include "app/server/api/translation/Translation.h"
#include "app/server/storage/NoteStore.h"

#include <QRegularExpression>

namespace ty::server::modelarts {
namespace {

QJsonObject statusOf(const Job& job)
{
    const Attempt& attempt = job.current();
    const QString phase = phaseOf(job.status(), attempt.reason.code);
    const QStringList workers = workerNames(job);
    QJsonArray counts;
    const auto count = [&counts](std::optional<Time> time, qsizetype nodes) {
        if (time)
            counts.append(QJsonArray{toEpochMs(*time), nodes});
    };
    count(job.createdAt, 0);
    for (const Attempt& one : job.attempts) {
        count(one.startedAt, workers.size());
        count(one.startedAt ? one.endedAt : std::nullopt, 0);
    }
    QJsonArray ends;
    for (qsizetype i = 0; hasEnded(job.status()) && i < attempt.tasks.size(); ++i)
        ends << QJsonObject{{"task", workers.value(i)},
                            {"exit_code", orNull(attempt.tasks[i].exitCode)},
                            {"message", attempt.reason.text}};
    QString secondaryPhase = phase;
    if (job.stale)
        secondaryPhase = "Unknown";
    else if (job.status() == JobStatus::Paused)
        secondaryPhase = "Paused";
    else if (phase == "Pending")
        secondaryPhase = "Queuing";
    return {{"phase", phase},
            {"secondary_phase", secondaryPhase},
            {"duration", qint64{job.summary().runTime(now()).value_or(Duration(0)).count()}},
            {"start_time", attempt.startedAt ? QJsonValue(toEpochMs(*attempt.startedAt)) : QJsonValue()},
            {"tasks", QJsonArray::fromStringList(workers)},
            {"task_statuses", ends},
            {"node_count_metrics", counts}};
}

QJsonObject remoteAt(const QString& url)
{
    return {{"obs", QJsonObject{{"obs_url", url}}}};
}

QJsonArray outputsOf(const Job& job, const QJsonObject& note)
{
    QJsonArray outputs;
    for (const Output& output : job.spec.outputs) {
        if (!output.to || output.name == logOutput)
            continue;
        const QString folder = output.source().replace(QRegularExpression("^(output$|\\{output\\})"), job.outputFolder);
        outputs << QJsonObject{
            {"name", output.name},
            {"local_dir", folder},
            {"remote", remoteAt(note["urls"][output.name].toString(exportPlaceOf(job, output)))},
            {"mode", "upload_periodically"},
            {"period", qint64{output.every.value_or(defaultExportPeriod) / std::chrono::seconds(1)}}};
    }
    return outputs;
}

QJsonObject algorithmOf(const Job& job, const QJsonObject& note, const RouteCall& call)
{
    const JobSpec& spec = job.spec;
    const Library library = call.library();
    const LibraryItem* item = library.find(LibraryKind::Template, spec.templateName, spec.project);
    QJsonArray parameters;
    for (const Parameter& parameter : spec.parameters) {
        const DeclaredParameter* declared = item ? item->form.parameter(parameter.name) : nullptr;
        DeclaredParameter shown = declared ? *declared : DeclaredParameter{parameter.name};
        shown.defaultValue = parameter.values.join(' ');
        shown.sensitive = spec.isSensitive(parameter.name);
        if (!namesChannel(parameter))
            parameters << writeParameter(shown, note["types"][parameter.name].toString());
    }
    QJsonArray inputs;
    for (const DataSource& source : spec.dataSources())
        inputs << QJsonObject{{"name", source.name},
                              {"local_dir", dataPathOf(source, call.files.foldersOf(job))},
                              {"remote", remoteAt(note["urls"][source.name].toString(source.location()))}};
    QJsonObject variables;
    for (const Variable& variable : spec.env) {
        if (!variable.name.startsWith("MA_NUM_"))
            variables[variable.name] = variable.credential.isEmpty() ? variable.value : secretMask;
    }

    QJsonObject algorithm = writeProgram(spec, note["program"].toObject(), call);
    algorithm["id"] = note["id"].toString(item ? item->id : QString());
    algorithm["name"] = spec.templateName;
    algorithm["parameters"] = parameters;
    algorithm["inputs"] = inputs;
    algorithm["outputs"] = outputsOf(job, note);
    // It is sent as an object. The vendor's SDK reads the reply's as a list of them.
    algorithm["environments"] = variables.isEmpty() ? QJsonArray() : QJsonArray{variables};
    return algorithm;
}

} // namespace

QString phaseOf(JobStatus status, ReasonCode reason)
{
    using enum ReasonCode;
    if (status == JobStatus::Failed && QList{RunnerLost, Rebooted, NodeFailed, Evicted}.contains(reason))
        return "Abnormal";
    return std::array{"Pending", "Creating", "Running", "Running", "Terminating", "Terminated", "Completed", "Failed"}
        .at(static_cast<size_t>(status));
}

QStringList allPhases()
{
    return {"Creating", "Pending", "Running", "Terminating", "Terminated", "Completed", "Failed", "Abnormal"};
}

QStringList workerNames(const Job& job)
{
    QStringList names;
    for (qsizetype i = 0, count = job.spec.tasks().size(); i < count; ++i)
        names << "worker-" + QString::number(i);
    return names;
}

QJsonObject writeJob(const Job& job, const RouteCall& call, Dispatcher& dispatcher, EngineRegistry& engines)
{
    const JobSpec& spec = job.spec;
    const QJsonObject note = NoteStore(call.database).find(job.id, topic);
    const QString flavor = spec.compute.value_or(Compute{}).name;
    const Library library = call.library();
    const LibraryItem* card = library.find(LibraryKind::Compute, flavor, spec.project);
    const QJsonObject resource{
        {"policy", "regular"},
        {"flavor_id", flavor},
        {"flavor_name", card ? card->heading() : describeResources(spec.resources(), spec.gpuType())},
        {"node_count", spec.tasks().size()},
        {"pool_id", spec.isOnCluster() ? spec.cluster : QString()},
        {"flavor_detail", flavorDetail(call, spec, dispatcher, engines)}};
    return {{"kind", "job"},
            {"metadata", QJsonObject{{"id", job.id},
                                     {"name", spec.name},
                                     {"description", spec.description},
                                     {"create_time", toEpochMs(job.createdAt)},
                                     {"user_name", job.owner},
                                     {"workspace_id", "0"},
                                     {"annotations", note["annotations"].toObject()}}},
            {"status", statusOf(job)},
            {"algorithm", algorithmOf(job, note, call)},
            {"spec", QJsonObject{{"resource", resource},
                                 {"log_export_path", QJsonObject{{"obs_url", note["urls"][logOutput].toString()}}}}}};
}

} // namespace ty::server::modelarts
