#include "app/server/api/modelarts/Algorithm.h"
#include "app/server/api/modelarts/ModelArts.h"
#include "app/server/api/translation/Translation.h"
#include "app/server/api/v1/LibraryRoutes.h"
#include "app/server/jobs/files/Snapshots.h"
#include "app/server/jobs/submit/SubmitService.h"
#include "app/server/storage/NoteStore.h"
#include "models/domain/access/ServerInfo.h"

#include <QDir>
#include <QRegularExpression>

namespace ty::server::modelarts {
namespace {

Error inAlgorithmsWords(const Error& error)
{
    return renamed(error, {{"(name|description)$", "metadata.\\1"},
                           {"code", "job_config.code_dir"},
                           {"startupFile", "job_config.boot_file"},
                           {"environment.*", "job_config.engine"},
                           {R"((parameters\[\d+\])\.default)", "job_config.\\1.value"},
                           {R"((parameters\[\d+\])\.(min|max|choices))", "job_config.\\1.constraint.valid_range"},
                           {"(command|parameters|inputs|outputs)", "job_config.\\1"}});
}

QJsonObject treeOf(const QString& folder, const QString& name, int& room)
{
    QJsonArray children;
    for (const QFileInfo& entry : QDir(folder).entryInfoList(QDir::AllEntries | QDir::NoDotAndDotDot, QDir::Name)) {
        if (--room < 0)
            break;
        children << (entry.isDir() && !entry.isSymLink() ? treeOf(entry.filePath(), entry.fileName(), room)
                                                         : QJsonObject{{"name", entry.fileName()}});
    }
    return {{"name", name}, {"children", children}};
}

Answer store(const RouteCall& call, Algorithm algorithm, const std::optional<LibraryItem>& old)
{
    if (!old) // The name may have been taken while the code was read.
        algorithm.item.rename(freeItemName(call.library(), LibraryKind::Template, algorithm.item.name, call.scope));
    std::optional<LibraryItem> current;
    if (old)
        current = TRY(call.libraries.find(call.member, old->key()));
    const Result<LibraryItem> item = call.libraries.save(call.member, algorithm.item, current);
    if (!item)
        return inAlgorithmsWords(item.error());
    algorithm.item = *item;
    NoteStore(call.database).set(item->id, topic, algorithm.note);
    return jsonReply(algorithm.write(call), 201);
}

/// A trial copy of the code shows whether the boot file is there, and gives `code_tree`.
Answer storeWithTree(const RouteCall& call, Algorithm algorithm, const std::optional<LibraryItem>& old,
                     const Result<SnapshotInfo>& snapshot, const Snapshots& snapshots)
{
    if (!snapshot)
        return inAlgorithmsWords(snapshot.error().orAt("code"));
    const JobSpec& spec = algorithm.item.spec;
    const QString folder = snapshots.folderOf(snapshot->id);
    const bool hasBootFile = spec.startupFile.isEmpty() || QFileInfo(folder + '/' + spec.startupFile).isFile();
    int room = 1000;
    algorithm.note["code_tree"] = treeOf(folder, spec.code.text().section('/', -1), room);
    snapshots.discard(snapshot->id);
    if (!hasBootFile)
        return Error::at(
            {{"job_config.boot_file", Tr::tr("code_dir has no file %1.").arg(inQuotes(spec.startupFile))}});
    return store(call, algorithm, old);
}

Async<Answer> save(const RouteCall& call, Algorithm algorithm, std::optional<LibraryItem> old,
                   const Snapshots& snapshots, SubmitService& submits)
{
    Body body(call.body());
    algorithm.read(body, call);
    CO_TRY(body.check());
    if (const Result<LibraryItem> tried = call.libraries.prepare(call.member, algorithm.item, old); !tried)
        co_return inAlgorithmsWords(tried.error());
    if (!body["job_config"].isGiven() || !algorithm.item.spec.code.as<FolderInData>())
        co_return store(call, algorithm, old);
    CO_TRY(forbid(call.member.whyNotSubmit(call.scope))); // The code is read as their account.
    const Result<SnapshotInfo> snapshot =
        co_await submits.copyCode(call.owner(), call.member, {.project = call.scope, .code = algorithm.item.spec.code});
    co_return storeWithTree(call, algorithm, old, snapshot, snapshots);
}

Async<Answer> createAlgorithm(RouteCall& call, const Snapshots& snapshots, SubmitService& submits)
{
    return save(call, {{.kind = LibraryKind::Template, .project = call.scope}}, std::nullopt, snapshots, submits);
}

Async<Answer> changeAlgorithm(RouteCall& call, const Snapshots& snapshots, SubmitService& submits)
{
    const Algorithm old = CO_TRY(Algorithm::find(call, call.id));
    co_return co_await save(call, old, old.item, snapshots, submits);
}

Answer showAlgorithm(RouteCall& call)
{
    const Algorithm algorithm = TRY(Algorithm::find(call, call.id));
    return jsonReply(algorithm.write(call));
}

Answer deleteAlgorithm(RouteCall& call, MemberStore& members, QueuePolicyStore& policies)
{
    const Algorithm algorithm = TRY(Algorithm::find(call, call.id));
    TRY(deleteItem(call, algorithm.item, members, policies));
    return http::Response{202};
}

Answer listAlgorithms(RouteCall& call)
{
    const qint64 offset = call.number("offset", 0, 0);
    const qint64 limit = call.number("limit", 10, 1, 50);
    const QString order = call.word("order", {"desc", "asc"});
    const QString sortBy = call.word("sort_by", {"create_time", "name"});
    const QString search = call.text("searches").remove(QRegularExpression("^name:"));
    if (!call.text("group_by").isEmpty())
        call.refuse("group_by", Tr::tr("Trainyard does not group algorithms."));
    TRY(call.check());

    QList<LibraryItem> items = call.library().usableIn(LibraryKind::Template, call.scope); // Oldest first.
    items.removeIf([&search](const LibraryItem& item) { return !item.name.contains(search, Qt::CaseInsensitive); });
    if (sortBy == "name")
        std::ranges::sort(items, {}, &LibraryItem::name);
    if (order == "desc")
        std::ranges::reverse(items);
    QJsonArray page;
    for (const LibraryItem& item : items.mid(offset, limit))
        page << Algorithm{item, NoteStore(call.database).find(item.id, topic)}.write(call);
    return jsonReply({{"total", items.size()},
                      {"count", page.size()},
                      {"limit", limit},
                      {"offset", offset},
                      {"sort_by", sortBy},
                      {"order", order},
                      {"items", page}});
}

} // namespace

QList<Route> algorithmRoutes()
{
    return {{"POST", "/v2/{project}/algorithms", Needs::Member, {}, createAlgorithm},
            {"GET", "/v2/{project}/algorithms", Needs::Member, {}, listAlgorithms},
            {"GET", "/v2/{project}/algorithms/{id}", Needs::Member, {}, showAlgorithm},
            {"PUT", "/v2/{project}/algorithms/{id}", Needs::Member, {}, changeAlgorithm},
            {"DELETE", "/v2/{project}/algorithms/{id}", Needs::Member, {}, deleteAlgorithm}};
}

} // namespace ty::server::modelarts
