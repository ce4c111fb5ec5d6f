#include "models/client/api/ApiParts.h"
#include "models/client/api/Pages.h"
#include "models/core/Background.h"
#include "models/core/Text.h"
#include "models/results/CurveFormats.h"
#include "models/wire/Wire.h"

#include <QPointer>

namespace ty {
namespace {

ApiRequest logRequest(const LogSource& log, const QString& route, const ApiRequest::Query& query)
{
    const ApiRequest::Query source{{"attempt", log.attempt != 0 ? QString::number(log.attempt) : QString()},
                                   {"task", log.task}};
    return {.method = "GET", .path = "/jobs/" + log.job + route, .query = given(source + query), .timeout = endless};
}

ApiRequest itemRequest(const QByteArray& method, const ItemKey& key, const QString& route = {})
{
    return {method, '/' + keyOf(key.kind) + '/' + key.name + route, given({{"project", key.project}})};
}

ServerEvent parseEvent(const QByteArray& block)
{
    ServerEvent event;
    for (const QByteArray& line : block.split('\n')) {
        if (line.startsWith("event: "))
            event.type = line.sliced(7);
        else if (line.startsWith("data: "))
            event.data = line.sliced(6);
        else if (line.startsWith("id: "))
            event.id = line.sliced(4);
    }
    return event;
}

Async<> followBackup(Owner owner, Call<BackupProgress> ask, std::function<void(const BackupProgress&)> progress)
{
    for (;;) {
        co_await delay(std::chrono::milliseconds(300)).on(owner);
        if (const Result<BackupProgress> latest = co_await ask.on(owner))
            progress(*latest);
    }
}

Async<Result<>> backUpWithProgress(Owner owner, Call<> backup, Call<BackupProgress> ask,
                                   std::function<void(const BackupProgress&)> progress)
{
    QObject whileItLasts;
    if (progress)
        spawn(followBackup(&whileItLasts, ask, progress));
    co_return co_await backup.on(owner);
}

Async<Result<CurveSet>> fetchCurves(Owner owner, Call<QByteArray> fetch)
{
    const QByteArray body = CO_TRY(co_await fetch.on(owner));
    co_return co_await inBackground([body] { return unpackCurves(body); }).on(owner);
}

/// Qt 6.4 can report a chunked answer as complete when the connection closes in the middle of it. So the answer counts
/// only if the server that gave it is still there.
Async<Result<>> streamWholeLog(Owner owner, Api& api, Call<> stream)
{
    const Result<ServerAddress> before = api.locator().find();
    CO_TRY(co_await stream.on(owner));
    const Result<ServerInfo> server = co_await api.serverInfo().on(owner);
    if (!server || !before || (before->pid != 0 && before->pid != server->pid))
        co_return Error{ErrorCode::Unreachable, Tr::tr("The server went away while it sent the log.")};
    co_return {};
}

/// A server that has begun a batch finishes it, also after a restart.
Async<Result<BatchResult>> applyBatch(Owner owner, Call<BatchResult> request, bool wasRunning)
{
    const Result<BatchResult> result = co_await request.on(owner);
    if (result || result.error().code != ErrorCode::Unreachable || !wasRunning)
        co_return result;
    co_return Error{ErrorCode::Unreachable,
                    result.error().message + ' '
                        + Tr::tr("If it had begun the action, it finishes that for all the jobs once it is back.")};
}

} // namespace

Call<> Api::ignoringAnswer(const ApiRequest& request)
{
    return m_transport.stream(request, [](const QByteArray&) { return Result<>(); });
}

Call<> Api::eventStream(ApiRequest request, const EventSink& sink)
{
    request.timeout = std::chrono::seconds(12); // The server says something every five.
    return Call<>([this, request, sink](QObject* owner, const Call<>::Done& done) {
        const auto split = [sink, alive = QPointer(owner),
                            buffer = std::make_shared<QByteArray>()](const QByteArray& piece) {
            buffer->append(piece);
            for (qsizetype end = 0; alive && (end = buffer->indexOf("\n\n")) >= 0;) {
                const ServerEvent event = parseEvent(buffer->first(end));
                buffer->remove(0, end + 2);
                if (!event.type.isEmpty())
                    sink(event);
            }
            return Result<>();
        };
        m_transport.stream(request, split).then(owner, done);
    });
}

Call<ServerInfo> Api::serverInfo()
{
    return json<ServerInfo>({"GET", "/server"});
}

Call<> Api::stopServer()
{
    return ignoringAnswer({"POST", "/server/stop"});
}

Call<> Api::backUp(const RemotePath& folder, bool withClusters,
                   const std::function<void(const BackupProgress&)>& progress)
{
    ApiRequest request{
        .method = "POST", .path = "/server/backup", .query = {{"path", folder.path}}, .timeout = endless};
    if (!withClusters)
        request.query.emplace_back("withoutClusters", "true");
    const Call<> backup = ignoringAnswer(request);
    const Call<BackupProgress> ask = json<BackupProgress>({"GET", "/server/backup", {{"path", folder.path}}});
    return defer([=](const Owner& owner) { return backUpWithProgress(owner, backup, ask, progress); });
}

Call<> Api::chooseJobsFolder(const RemotePath& folder)
{
    return ignoringAnswer({.method = "PUT", .path = "/disk/folder", .query = {{"path", folder.path}}});
}

Call<Page<LibraryItem>> Api::wholeLibrary()
{
    return json<Page<LibraryItem>>({"GET", "/library"});
}

Call<Page<LibraryItem>> Api::library(LibraryKind kind, const QString& project)
{
    return json<Page<LibraryItem>>({"GET", '/' + keyOf(kind), given({{"project", project}})});
}

Call<LibraryItem> Api::saveItem(const LibraryItem& item, const std::optional<ItemKey>& old, bool onlyChecks)
{
    ApiRequest request = old ? itemRequest("PUT", *old) : ApiRequest{"POST", '/' + keyOf(item.kind)};
    request.query << given({{"dryRun", onlyChecks ? "true" : ""}});
    request.body = toJson(item);
    return json<LibraryItem>(request);
}

Call<LibraryItem> Api::duplicateItem(const ItemKey& key, const QString& newName, const QString& toProject)
{
    ApiRequest request = itemRequest("POST", key, "/duplicate");
    request.query << ApiRequest::Query{{"newName", newName}, {"toProject", toProject}};
    return json<LibraryItem>(request);
}

Call<> Api::removeItem(const ItemKey& key)
{
    return ignoringAnswer(itemRequest("DELETE", key));
}

Call<ItemUses> Api::usesOf(const ItemKey& key)
{
    return json<ItemUses>(itemRequest("GET", key, "/uses"));
}

Call<ConnectionTest> Api::testSource(const LibraryItem& item)
{
    return json<ConnectionTest>({.method = "POST", .path = "/data/test", .body = toJson(item), .timeout = endless});
}

Call<Page<LibraryItem>> Api::discoverEnvironments()
{
    return json<Page<LibraryItem>>({"POST", "/environments/discover"});
}

Call<JobPlan> Api::plan(const JobSpec& spec, const QString& folder)
{
    return json<JobPlan>(
        {"POST", "/jobs", given({{"dryRun", "true"}, {"folder", folder}}), toJson(spec), {}, {}, clusterTimeout});
}

Call<Job> Api::create(const JobSpec& spec, const QString& folder, const QByteArray& idempotencyKey,
                      const QString& series)
{
    ApiRequest request{"POST",       "/jobs", given({{"folder", folder}, {"series", series}}),
                       toJson(spec), {},      {{"Idempotency-Key", idempotencyKey}}};
    if (spec.isOnCluster() || (spec.snapshot.isEmpty() && spec.workdir.isEmpty()))
        request.timeout = endless; // The server may have to copy or clone the code.
    return json<Job>(request);
}

Call<SnapshotInfo> Api::uploadSnapshot(const LocalPath& archive)
{
    return json<SnapshotInfo>({.method = "POST", .path = "/snapshots", .bodyFile = archive.path, .timeout = endless});
}

Call<FreeName> Api::freeName(const QString& project, const QString& wanted)
{
    return json<FreeName>({"GET", "/free-name", given({{"project", project}, {"name", wanted}})});
}

Call<Page<Job>> Api::jobs(const JobQuery& query)
{
    return json<Page<Job>>({"GET", "/jobs",
                            given({{"name", query.name},
                                   {"project", query.project},
                                   {"status", query.status},
                                   {"group", query.group},
                                   {"series", query.series},
                                   {"deleted", query.deleted ? "true" : ""},
                                   {"cursor", query.cursor},
                                   {"limit", QString::number(query.limit)}})});
}

Call<QList<Job>> Api::allJobs(const JobQuery& query, qsizetype most)
{
    return allPages<Job>(
        [=, this](const QString& cursor) {
            JobQuery page = query;
            page.cursor = cursor;
            page.limit = static_cast<int>(std::min<qsizetype>(page.limit, most));
            return jobs(page);
        },
        most);
}

Call<Job> Api::job(const QString& id)
{
    return json<Job>({"GET", "/jobs/" + id});
}

Call<Job> Api::stop(const QString& id, const StopOptions& options)
{
    return json<Job>({"POST", "/jobs/" + id + "/stop",
                      given({{"now", options.now ? "true" : ""},
                             {"discardCheckpoints", options.discardCheckpoints ? "true" : ""}})});
}

Call<Job> Api::pause(const QString& id)
{
    return json<Job>({"POST", "/jobs/" + id + "/pause"});
}

Call<Job> Api::activate(const QString& id)
{
    return json<Job>({.method = "POST", .path = "/jobs/" + id + "/activate", .timeout = std::chrono::minutes(5)});
}

Call<> Api::remove(const QString& id)
{
    return ignoringAnswer({"DELETE", "/jobs/" + id});
}

Call<Job> Api::rerun(const QString& id, bool overwrite)
{
    return json<Job>({.method = "POST",
                      .path = "/jobs/" + id + "/rerun",
                      .query = given({{"overwrite", overwrite ? "true" : ""}}),
                      .timeout = std::chrono::minutes(5)});
}

Call<Job> Api::restore(const QString& id)
{
    return json<Job>({"POST", "/jobs/" + id + "/restore"});
}

Call<> Api::purge(const QString& id)
{
    return ignoringAnswer({"DELETE", "/jobs/" + id, {{"purge", "true"}}});
}

Call<BatchResult> Api::apply(const JobBatch& batch)
{
    if (batch.jobs.size() > JobBatch::mostJobs)
        return Call<BatchResult>::of(
            Error{ErrorCode::TooLarge, Tr::tr("One action takes %L1 jobs at most.").arg(JobBatch::mostJobs)});
    const Call<BatchResult> request = json<BatchResult>(
        {.method = "POST", .path = "/jobs/batch", .body = toJson(batch), .timeout = std::chrono::minutes(5)});
    return defer([=, this](const Owner& owner) { return applyBatch(owner, request, bool(locator().find())); });
}

Call<Footprint> Api::footprint(const QString& id)
{
    return json<Footprint>({"GET", "/jobs/" + id + "/footprint"});
}

Call<QByteArray> Api::exportJob(const QString& id, bool asJson)
{
    return m_transport.fetch({"GET", "/jobs/" + id + "/export", {{"format", asJson ? "json" : "yaml"}}});
}

Call<LibraryItem> Api::asTemplate(const QString& id)
{
    return json<LibraryItem>({"GET", "/jobs/" + id + "/template"});
}

Call<Estimate> Api::estimate(const QString& id)
{
    return json<Estimate>({"GET", "/jobs/" + id + "/estimate"});
}

Call<Page<Checkpoint>> Api::checkpoints(const QString& id)
{
    return json<Page<Checkpoint>>({.method = "GET", .path = "/jobs/" + id + "/checkpoints", .timeout = endless});
}

Call<JobResults> Api::results(const QString& id)
{
    return json<JobResults>({.method = "GET", .path = "/jobs/" + id + "/results", .timeout = endless});
}

Call<JobDifference> Api::difference(const QString& from, const QString& to)
{
    return json<JobDifference>(
        {.method = "GET", .path = "/jobs/" + to + "/diff", .query = {{"from", from}}, .timeout = endless});
}

Call<ImportedRun> Api::importRun(const FoundRun& run, const QString& project)
{
    return json<ImportedRun>(
        {.method = "POST",
         .path = "/imports",
         .query = given({{"project", project}, {"name", run.name}, {"origin", run.origin}, {"place", run.place}}),
         .body = run.store,
         .timeout = endless});
}

Call<Page<Delivery>> Api::deliveries(const QString& id, const QString& cursor)
{
    return json<Page<Delivery>>({"GET", "/jobs/" + id + "/deliveries", given({{"cursor", cursor}})});
}

Call<Delivery> Api::testWebhook(const Webhook& webhook, const QString& project, const QString& job)
{
    return json<Delivery>({.method = "POST",
                           .path = "/webhooks/test",
                           .query = given({{"project", project}, {"job", job}}),
                           .body = toJson(webhook),
                           .timeout = endless});
}

Call<WebhookKey> Api::webhookKey()
{
    return json<WebhookKey>({"GET", "/webhooks/key"});
}

Call<Page<JobEvent>> Api::events(const QString& id)
{
    return json<Page<JobEvent>>({"GET", "/jobs/" + id + "/events"});
}

Call<Metrics> Api::metrics(const QString& id, std::optional<Time> from, std::optional<Time> to, int points,
                           const QString& task)
{
    return json<Metrics>({"GET", "/jobs/" + id + "/metrics",
                          given({{"from", from ? toIso(*from) : QString()},
                                 {"to", to ? toIso(*to) : QString()},
                                 {"points", QString::number(points)},
                                 {"task", task}})});
}

Call<LogPage> Api::logLines(const LogSource& log, qint64 first, qint64 count)
{
    return json<LogPage>(
        logRequest(log, "/logs/lines", {{"from", QString::number(first)}, {"count", QString::number(count)}}));
}

Call<LogMatches> Api::searchLog(const LogSource& log, const QString& text, bool isExpression, qint64 around)
{
    return json<LogMatches>(
        logRequest(log, "/logs/search",
                   {{"q", text}, {"regex", isExpression ? "true" : ""}, {"around", QString::number(around)}}));
}

Call<Page<Job>> Api::stopGroup(const QString& id)
{
    return json<Page<Job>>({"POST", "/groups/" + id + "/stop"});
}

Call<CurveSet> Api::curves(const QString& id, const QString& since, int attempt)
{
    const ApiRequest request{
        .method = "GET",
        .path = "/jobs/" + id + "/curves",
        .query = given(
            {{"format", "packed"}, {"since", since}, {"attempt", attempt != 0 ? QString::number(attempt) : QString()}}),
        .timeout = endless};
    return defer([=, this](const Owner& owner) { return fetchCurves(owner, m_transport.fetch(request)); });
}

Call<Job> Api::setCurvePatterns(const QString& id, const QStringList& patterns)
{
    return json<Job>({"PUT", "/jobs/" + id + "/curves/patterns", {}, toJson(patterns)});
}

Call<Page<FileEntry>> Api::files(const QString& id, const QString& path, bool recursive, FileScope scope)
{
    return json<Page<FileEntry>>({.method = "GET",
                                  .path = "/jobs/" + id + "/files",
                                  .query = given({{"path", path},
                                                  {"recursive", recursive ? "true" : ""},
                                                  {"results", scope == FileScope::Results ? "true" : ""}}),
                                  .timeout = endless});
}

Call<> Api::fileBytes(const QString& id, const QString& path, std::optional<qint64> length, const Transport::Sink& sink)
{
    return m_transport.stream({"GET", "/jobs/" + id + "/files/content",
                               given({{"path", path}, {"length", length ? QString::number(*length) : ""}})},
                              sink);
}

Call<Page<ViewerTool>> Api::tools()
{
    return json<Page<ViewerTool>>({"GET", "/tools"});
}

Call<Page<Viewer>> Api::viewers()
{
    return json<Page<Viewer>>({"GET", "/viewers"});
}

Call<Viewer> Api::openViewer(const ViewerRequest& request)
{
    return json<Viewer>({.method = "POST",
                         .path = "/viewers",
                         .query = given({{"wait", request.start ? "true" : ""}}),
                         .body = toJson(request),
                         .timeout = endless});
}

Call<> Api::stopViewer(const QString& id)
{
    return ignoringAnswer({"DELETE", "/viewers/" + id});
}

Call<> Api::logBytes(const LogSource& log, const LogRange& range, const Transport::Sink& sink)
{
    const ApiRequest request = logRequest(
        log, "/logs",
        {{"follow", range.follow ? "true" : ""}, {"grep", range.grep}, {"offset", QString::number(range.offset)}});
    const Call<> stream = m_transport.stream(request, sink);
    return defer([=, this](const Owner& owner) { return streamWholeLog(owner, *this, stream); });
}

Call<> Api::watch(const QByteArray& lastEventId, const EventSink& sink)
{
    ApiRequest request{"GET", "/watch"};
    if (!lastEventId.isEmpty())
        request.headers.emplace_back("Last-Event-ID", lastEventId);
    return eventStream(request, sink);
}

Call<> Api::watchJob(const QString& id, const EventSink& sink)
{
    return eventStream({"GET", "/jobs/" + id + "/watch"}, sink);
}

} // namespace ty
