#include "app/server/api/tensorone/TrainingReply.h"

#include "app/server/api/Link.h"
#include "app/server/api/tensorone/TensorOne.h"
#include "app/server/api/translation/Translation.h"
#include "app/server/storage/NoteStore.h"
#include "app/server/telemetry/MetricReader.h"
#include "models/results/MetricNames.h"

namespace ty::server::tensorone {
namespace {

/// "2h 45m". Every minute counts that has begun.
QJsonValue durationText(std::optional<Duration> duration)
{
    if (!duration)
        return {};
    const qint64 minutes = std::chrono::ceil<std::chrono::minutes>(std::max(*duration, Duration(1))).count();
    return (minutes >= 60 ? QString("%1h ").arg(minutes / 60) : QString()) + QString("%1m").arg(minutes % 60);
}

/// "2.3GB"
QJsonValue sizeText(qint64 bytes)
{
    return formatSize(bytes).remove(' ').remove('i');
}

double rounded(double value, double scale)
{
    return std::round(value * scale) / scale;
}

QJsonValue money(const std::optional<Cost>& cost, double Cost::* part = nullptr)
{
    if (!cost)
        return {};
    return rounded(part ? (*cost).*part : cost->total(), 1e4);
}

QJsonObject progressOf(const Job& job, std::optional<qint64> lastStep, const QJsonValue& plannedEpochs)
{
    const TrainingProgress& progress = job.progress;
    const bool isDone = job.status() == JobStatus::Completed;
    const bool hasEnd = job.status() == JobStatus::Running && progress.endsAt;
    QJsonValue percentComplete;
    if (isDone)
        percentComplete = 100;
    else if (progress.fraction)
        percentComplete = QJsonValue(rounded(*progress.fraction * 100, 10));
    return {{"currentEpoch", progress.epoch ? QJsonValue(std::ceil(*progress.epoch)) : QJsonValue()},
            {"totalEpochs", progress.epochs || !plannedEpochs.isDouble() ? orNull(progress.epochs) : plannedEpochs},
            {"currentStep", orNull(progress.step ? progress.step : lastStep)},
            {"totalSteps", orNull(progress.steps)},
            {"percentComplete", percentComplete},
            {"estimatedTimeRemaining", durationText(hasEnd ? std::optional(*progress.endsAt - now()) : std::nullopt)}};
}

/// As it was sent, but with the infrastructure that the job really has.
QJsonObject configurationOf(const Job& job, const RouteCall& call)
{
    const JobSpec& spec = job.spec;
    QJsonObject configuration = NoteStore(call.database).find(job.id, topic);
    if (configuration.isEmpty()) {
        QJsonObject parameters;
        for (const Parameter& parameter : spec.parameters)
            parameters[parameter.name] = parameter.values.join(' ');
        configuration = {{"modelConfig", QJsonObject{{"modelType", "custom"}, {"baseModel", spec.baseModel}}},
                         {"hyperparameters", parameters}};
    }
    if (!configuration.contains("framework"))
        configuration["framework"] = keyOf(spec.framework.value_or(Framework::Custom));
    const Resources all = totalOf(spec.tasks());
    const qint64 storage = spec.compute.value_or(Compute{}).storage * spec.tasks().size();
    const QString gpuType = configuration.value("infrastructure")["gpuType"].toString(spec.gpuType());
    configuration["infrastructure"] = QJsonObject{{"gpuType", gpuType.isEmpty() ? QJsonValue() : gpuType},
                                                  {"gpuCount", all.gpus},
                                                  {"memory", all.memory > 0 ? sizeText(all.memory) : QJsonValue()},
                                                  {"storage", storage > 0 ? sizeText(storage) : QJsonValue()}};
    const CheckpointPolicy policy = spec.checkpointPolicy();
    configuration["checkpointing"] =
        QJsonObject{{"enabled", policy.enabled != false},
                    {"frequency", keyOf(policy.frequency.value_or(CheckpointFrequency::Epoch))},
                    {"maxCheckpoints", orNull(policy.keep)}};
    return configuration;
}

} // namespace

QString statusOf(JobStatus status)
{
    // The vendor's statuses have none for a job that is stopping, and it is not cancelled until it has stopped.
    return std::array{"queued", "initializing", "running", "paused", "running", "cancelled", "completed", "failed"}.at(
        static_cast<size_t>(status));
}

QJsonObject writeBrief(const Job& job, const Estimate& estimate)
{
    const std::optional<qint64> seconds = estimate.durationSeconds;
    return {{"jobId", job.id},
            {"name", job.spec.name},
            {"status", statusOf(job.status())},
            {"statusReason", job.current().reason.text},
            {"queuePosition", orNull(estimate.queuePosition)},
            {"createdAt", toIso(job.createdAt)},
            {"estimatedStartTime", orNull(estimate.startsAt ? estimate.startsAt : job.current().startedAt)},
            {"estimatedDuration",
             durationText(seconds ? std::optional<Duration>(std::chrono::seconds(*seconds)) : std::nullopt)},
            {"estimatedCost", QJsonObject{{"gpuCost", money(estimate.cost, &Cost::gpu)},
                                          {"storageCost", money(estimate.cost, &Cost::storage)},
                                          {"totalCost", money(estimate.cost)}}}};
}

std::optional<qint64> lastStepOf(const CurveSet& set)
{
    std::optional<qint64> last;
    for (const Curve& curve : set.source == CurveSource::EventFiles ? set.curves : QList<Curve>()) {
        if (!curve.points.isEmpty())
            last = std::max(last.value_or(0), curve.points.last().step);
    }
    return last;
}

QJsonObject writeDetails(const Job& job, std::optional<qint64> lastStep, const RouteCall& call,
                         const Estimator& estimator)
{
    const Estimate estimate = estimator.estimate(job);
    const Attempt& attempt = job.current();
    const bool isLive = holdsResources(job.status()) && !job.stale;
    QJsonObject details = writeBrief(job, estimate);
    details["description"] = job.spec.description;
    const QJsonObject configuration = configurationOf(job, call);
    details["progress"] = progressOf(job, lastStep, configuration["hyperparameters"]["epochs"]);
    details["configuration"] = configuration;
    details["costs"] =
        QJsonObject{{"currentCost", money(estimate.spent)}, {"estimatedTotalCost", money(estimate.cost)}};
    details["timestamps"] =
        QJsonObject{{"createdAt", toIso(job.createdAt)},
                    {"startedAt", orNull(attempt.startedAt)},
                    {"lastUpdated",
                     toIso(isLive ? now() : attempt.endedAt.value_or(attempt.startedAt.value_or(attempt.queuedAt)))}};
    return details;
}

QJsonObject writeMetrics(const CurveSet& set)
{
    QVariantMap metrics;
    const bool hasRuns =
        std::ranges::any_of(set.curves, [&set](const Curve& curve) { return curve.run != set.curves.first().run; });
    for (const Curve& curve : set.curves) {
        if (!curve.points.isEmpty())
            metrics[hasRuns ? curve.run + '/' + curve.tag : curve.tag] = curve.points.last().value;
    }
    for (const QString& tag : metrics.keys()) {
        const QSet<QString> words = wordsOfTag(tag).subtract({"train", "epoch", "tensorboard", "logs"});
        for (const char* name : {"loss", "accuracy", "validationLoss", "validationAccuracy", "learningRate"}) {
            if (words == wordsOfTag(name) && !metrics.contains(name))
                metrics.insert(name, metrics.value(tag));
        }
    }
    return QJsonObject::fromVariantMap(metrics);
}

QJsonObject writeUsage(const QList<SampledTask>& tasks)
{
    QJsonArray busy;
    QJsonArray gpuMemory;
    std::optional<double> memory;
    for (const MetricSeries& series : readMetrics(tasks, {now() - std::chrono::minutes(1), now()}).series) {
        const auto last = std::find_if(series.points.rbegin(), series.points.rend(),
                                       [](const MetricPoint& point) { return point.value.has_value(); });
        const bool isKnown = last != series.points.rend();
        if (series.metric == Metric::GpuUtilization)
            busy << (isKnown ? QJsonValue(*last->value) : QJsonValue());
        else if (series.metric == Metric::GpuMemory)
            gpuMemory << (isKnown ? QJsonValue(rounded(*last->value / GiB, 1e3)) : QJsonValue());
        else if (series.metric == Metric::CpuMemory && isKnown)
            memory = rounded(memory.value_or(0) + *last->value / GiB, 1e3);
    }
    return {{"gpuUtilization", busy},
            {"memoryUsage", QJsonObject{{"gpuMemory", gpuMemory}, {"systemMemory", orNull(memory)}}}};
}

QJsonArray writeCheckpoints(const QList<Checkpoint>& checkpoints, const RouteCall& call, const ServerInfo& serverInfo)
{
    QJsonArray array;
    for (const Checkpoint& checkpoint : checkpoints) {
        if (!checkpoint.settled)
            continue;
        QString path = "code/" + checkpoint.name;
        if (checkpoint.path.startsWith(call.job.checkpointFolder))
            path = "checkpoints/" + checkpoint.name;
        else if (checkpoint.path.startsWith(call.job.outputFolder))
            path = checkpoint.name;
        const Link link{call.caller,
                        "/jobs/" + call.id + "/files/download?path=" + path.toUtf8().toPercentEncoding("/"),
                        now() + std::chrono::hours(1)};
        array << QJsonObject{{"checkpointId", checkpoint.name},           {"name", checkpoint.name},
                             {"size", sizeText(checkpoint.bytes)},        {"sizeBytes", checkpoint.bytes},
                             {"createdAt", toIso(checkpoint.modifiedAt)}, {"downloadUrl", link.url(call, serverInfo)}};
    }
    return array;
}

} // namespace ty::server::tensorone
