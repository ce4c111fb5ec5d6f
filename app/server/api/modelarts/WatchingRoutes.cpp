#include "app/server/api/Link.h"
#include "app/server/api/modelarts/JobReply.h"
#include "app/server/api/modelarts/ModelArts.h"
#include "app/server/api/translation/Translation.h"
#include "app/server/engines/launch/TaskOrders.h"
#include "app/server/telemetry/MetricReader.h"
#include "models/core/Refusals.h"

namespace ty::server::modelarts {
namespace {

/// For the routes about one task, which get its key in the latest attempt.
template <class... Needed>
Handler withTask(void (*handle)(const RouteCall&, const TaskKey&, Needed&...))
{
    return [handle](RouteCall& call, Needed&... needed) -> Result<> {
        const QStringList workers = workerNames(call.job);
        if (!workers.contains(call.innerId))
            return Error::at({{"task", noSuchTask(call.innerId, workers)}}, ErrorCode::NotFound);
        handle(call, {call.id, call.job.current().number, call.job.spec.taskNames().at(workers.indexOf(call.innerId))},
               needed...);
        return {};
    };
}

Answer listEvents(RouteCall& call, JobStore& jobStore)
{
    const QStringList levels{"Info", "Warning", "Error"};
    const qint64 offset = call.number("offset", 0, 0);
    const qint64 limit = call.number("limit", 50, 1, 100);
    const QString order = call.word("order", {"asc", "desc"});
    const QString level = call.text("level").isEmpty() ? QString() : call.word("level", levels);
    const Time from = call.time("start_time").value_or(Time::min());
    const Time to = call.time("end_time").value_or(Time::max());
    TRY(call.check());

    const auto levelOf = [&levels](const JobEvent& event) { return levels.at(static_cast<qsizetype>(event.level)); };
    QList<JobEvent> events = jobStore.events(call.id);
    events.removeIf([&, pattern = call.text("pattern")](const JobEvent& event) {
        return event.time < from || event.time > to || (!level.isEmpty() && levelOf(event) != level)
               || !event.message.contains(pattern, Qt::CaseInsensitive);
    });
    if (order == "desc")
        std::ranges::reverse(events);
    QJsonArray page;
    for (const JobEvent& event : events.mid(offset, limit))
        page << QJsonObject{{"time", toIso(event.time)},
                            {"level", levelOf(event)},
                            {"message", event.message},
                            {"source", event.task.isEmpty() ? "Job" : "Task"}};
    return jsonReply(
        {{"total", events.size()}, {"limit", limit}, {"offset", offset}, {"order", order}, {"events", page}});
}

void previewLog(const RouteCall& call, const TaskKey& task)
{
    const auto read = [folder = call.files.runFolder(task)] {
        constexpr qint64 most = 5'000'000;
        const LogReader log(folder);
        if (log.isOutOfReach())
            return http::Response::problem({ErrorCode::Storage, Tr::tr("The log could not be read.")});
        const qint64 start = std::max<qint64>(0, log.size() - most);
        std::string bytes = log.read(start, log.size() - start);
        // The preview may start in the middle of a UTF-8 character.
        for (int i = 0; start > 0 && i < 3 && !bytes.empty() && (bytes.front() & 0xc0) == 0x80; ++i)
            bytes.erase(0, 1);
        return jsonReply(
            {{"content", fromUtf8(bytes)}, {"current_size", qint64{std::ssize(bytes)}}, {"full_size", log.size()}});
    };
    call.respondFromPool(read);
}

void linkToLog(const RouteCall& call, const TaskKey& task, const ServerInfo& serverInfo)
{
    const bool downloads = call.exchange.request().headers.value("content-type").startsWith("application/octet-stream");
    const Link link{call.caller,
                    QString("/jobs/%1/logs?attempt=%2&task=%3").arg(task.job, QString::number(task.attempt), task.task),
                    now() + std::chrono::minutes(5),
                    downloads ? "application/octet-stream" : "text/plain; charset=utf-8",
                    downloads ? task.job + '-' + call.innerId + ".log" : QString()};
    call.exchange.respond(jsonReply({{"obs_url", link.url(call, serverInfo)}}));
}

/// In percent of each series' limit, or else of `whole`.
QJsonArray meansByMinute(const Metrics& metrics, std::optional<Metric> metric, double whole)
{
    std::vector<std::pair<double, int>> sums((metrics.to - metrics.from) / 1min + 1);
    for (const MetricSeries& series : metrics.series) {
        const double limit = series.limit > 0 ? *series.limit : whole;
        for (const MetricPoint& point : series.metric == metric && limit > 0 ? series.points : QList<MetricPoint>()) {
            if (const auto minute = static_cast<size_t>((point.time - metrics.from) / 1min);
                point.value && minute < sums.size())
                sums[minute] = {sums[minute].first + *point.value / limit * 100, sums[minute].second + 1};
        }
    }
    QJsonArray means;
    for (const auto& [sum, count] : sums)
        means << (count == 0 ? -1 : std::round(sum / count * 100) / 100);
    return means;
}

void showMetrics(const RouteCall& call, const TaskKey& task, Dispatcher& dispatcher)
{
    const Attempt& attempt = call.job.current();
    const Time to = attempt.endedAt.value_or(now());
    QList<SampledTask> tasks = sampledTasks(call.job, attempt, call.files);
    tasks.removeIf([&task](const SampledTask& other) { return other.name != task.task; });
    const auto read = [tasks, query = MetricQuery{std::min(attempt.startedAt.value_or(to), to), to},
                       memory = call.job.spec.isOnCluster() ? 0 : dispatcher.machine().total.memory] {
        const Metrics metrics = readMetrics(tasks, query);
        const auto row = [&metrics](const char* name, std::optional<Metric> metric = {}, double whole = 0) {
            return QJsonObject{{"metric", name}, {"value", meansByMinute(metrics, metric, whole)}};
        };
        return jsonReply(
            {{"metrics", QJsonArray{row("cpuUsage", Metric::CpuUsage, 1),
                                    row("memUsage", Metric::CpuMemory, static_cast<double>(memory)),
                                    row("gpuUtil", Metric::GpuUtilization), row("gpuMemUsage", Metric::GpuMemory),
                                    row("npuUtil"), row("npuMemUsage")}}});
    };
    call.respondFromPool(read);
}

} // namespace

QList<Route> watchingRoutes()
{
    return {
        {"GET", "/v2/{project}/training-jobs/{id}/events", Needs::SeeJob, {}, listEvents},
        {"GET", "/v2/{project}/training-jobs/{id}/tasks/{task}/logs/preview", Needs::ReadLog, {}, withTask(previewLog)},
        {"GET", "/v2/{project}/training-jobs/{id}/tasks/{task}/logs/url", Needs::ReadLog, {}, withTask(linkToLog)},
        {"GET", "/v2/{project}/training-jobs/{id}/metrics/{task}", Needs::SeeJob, {}, withTask(showMetrics)}};
}

} // namespace ty::server::modelarts
