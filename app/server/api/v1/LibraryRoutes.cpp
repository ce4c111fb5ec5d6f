#include "app/server/api/v1/LibraryRoutes.h"

#include "app/server/api/Route.h"
#include "app/server/jobs/submit/SourceProbe.h"
#include "models/domain/library/ItemCheck.h"
#include "models/domain/library/ItemDocument.h"
#include "models/domain/spec/Secrets.h"
#include "models/domain/spec/SpecPaths.h"

namespace ty::server {
namespace {

/// An empty `after` is for a project that has been deleted.
void followProject(const QString& before, const QString& after, MemberStore& members, QueuePolicyStore& policies)
{
    members.renameProject(before, after);
    policies.renameProject(before, after);
}

/// For the routes below /KIND/{name}: finds the item first.
template <class... Needed>
Handler withItem(LibraryKind kind, Answer (*handle)(RouteCall&, const LibraryItem&, Needed&...))
{
    return [kind, handle](RouteCall& call, Needed&... needed) -> Answer {
        const LibraryItem item = TRY(call.libraries.find(call.member, {kind, call.id, call.text("project")}));
        if (call.exchange.request().method == "PUT" || call.exchange.request().method == "DELETE")
            TRY(item.checkProject(call.text("project")));
        return handle(call, item, needed...);
    };
}

Result<LibraryItem> itemInBody(const RouteCall& call, LibraryKind kind, const std::optional<LibraryItem>& old = {})
{
    DocumentNode document = TRY(parseDocument(call.body()));
    if (old && document.value("name").isNull())
        document.addText("name", old->name);
    if (old && document.value("project").isNull())
        document.addText("project", old->project);
    LibraryItem item = TRY(readLibraryItem(document, kind));
    if (const QString home = call.account().home(); !home.isEmpty())
        item.spec = withAbsolutePaths(item.spec, {}, home);
    return item;
}

Answer saveItem(RouteCall& call, LibraryKind kind, const std::optional<LibraryItem>& old, MemberStore& members,
                QueuePolicyStore& policies)
{
    const bool dryRun = call.flag("dryRun");
    TRY(call.check());
    const LibraryItem wanted = TRY(itemInBody(call, kind, old));
    LibraryItem item =
        TRY(dryRun ? call.libraries.prepare(call.member, wanted, old) : call.libraries.save(call.member, wanted, old));
    item.credential.secret.clear();
    if (old && !dryRun && kind == LibraryKind::Project)
        followProject(old->name, item.name, members, policies);
    return http::Response::json(item, old || dryRun ? 200 : 201);
}

Answer listItems(RouteCall& call, LibraryKind kind)
{
    const QString project = call.text("project");
    if (const Result<LibraryItem> found = call.libraries.find(call.member, {LibraryKind::Project, project});
        !project.isEmpty() && !found)
        return Error::at({{"project", found.error().message}});
    const Library library = call.library();
    return http::Response::json(
        Page<LibraryItem>{project.isEmpty() ? library.ofKind(kind) : library.usableIn(kind, project)});
}

Answer showItem(RouteCall&, const LibraryItem& item)
{
    return http::Response::json(item);
}

Answer replaceItem(RouteCall& call, const LibraryItem& item, MemberStore& members, QueuePolicyStore& policies)
{
    return saveItem(call, item.kind, item, members, policies);
}

Answer removeItem(RouteCall& call, const LibraryItem& item, MemberStore& members, QueuePolicyStore& policies)
{
    TRY(deleteItem(call, item, members, policies));
    return http::Response{204};
}

Answer duplicateItem(RouteCall& call, const LibraryItem& item)
{
    const QString project = call.exchange.request().query.value("toProject", item.project);
    const LibraryItem copy = TRY(call.libraries.duplicate(call.member, item, call.text("newName").trimmed(), project));
    return http::Response::json(copy, 201);
}

Answer showUses(RouteCall& call, const LibraryItem& item)
{
    return http::Response::json(call.libraries.usesOf(call.member, item));
}

Answer showLibrary(RouteCall& call)
{
    return http::Response::json(Page<LibraryItem>{call.library().items});
}

Answer discoverEnvironments(RouteCall& call)
{
    return http::Response::json(Page<LibraryItem>{call.libraries.discoverEnvironments(call.member)});
}

Result<> testSource(RouteCall& call)
{
    LibraryItem item = TRY(itemInBody(call, LibraryKind::Data));
    const Library seen = call.library();
    if (const LibraryItem* stored = seen.find(LibraryKind::Data, item.name, item.project))
        item.spec = unmasked(item.spec, call.libraries.sealedPartOf(*stored));
    item.rename("source"); // It can be tried before it has a name.
    if (const QList<FieldError> errors = checkItem(item, seen); !errors.isEmpty())
        return Error::at(errors);
    if (const LibraryItem* project = call.libraries.library().find(LibraryKind::Project, item.project))
        TRY(forbid(call.member.whyNotSubmit(project->name)));
    SourceProbe{{call.member, call.account()}, call.libraries}.test(
        item.spec.dataSources().first(), item.project, &call.exchange,
        [&exchange = call.exchange](const ConnectionTest& test) { exchange.respond(http::Response::json(test)); });
    return {};
}

} // namespace

Result<> deleteItem(const RouteCall& call, const LibraryItem& item, MemberStore& members, QueuePolicyStore& policies)
{
    const ItemKey key = item.key();
    TRY(call.libraries.remove(call.member, item));
    if (key.kind == LibraryKind::Project)
        followProject(key.name, {}, members, policies);
    call.audit("item.delete", keyOf(key.kind) + '/' + key.name,
               Tr::tr("Deleted the %1 %2.").arg(noun(key.kind), inQuotes(key.name)));
    return {};
}

QList<Route> libraryRoutes()
{
    QList<Route> routes{{"GET", "/library", Needs::Member, {}, showLibrary},
                        {"POST", "/environments/discover", Needs::Work, {}, discoverEnvironments},
                        {"POST", "/data/test", Needs::Work, {}, testSource}};
    for (const LibraryKind kind : libraryKinds) {
        const QString all = '/' + keyOf(kind);
        const QString one = all + "/{name}";
        const auto list = [kind](RouteCall& call) { return listItems(call, kind); };
        const auto create = [kind](RouteCall& call, MemberStore& members, QueuePolicyStore& policies) {
            return saveItem(call, kind, {}, members, policies);
        };
        const Handler duplicate = withItem(kind, duplicateItem);
        routes << Route{"GET", all, Needs::Member, {"project"}, list}
               << Route{"POST", all, Needs::Member, {"dryRun"}, create}
               << Route{"GET", one, Needs::Member, {"project"}, withItem(kind, showItem)}
               << Route{"PUT", one, Needs::Member, {"project", "dryRun"}, withItem(kind, replaceItem)}
               << Route{"DELETE", one, Needs::Member, {"project"}, withItem(kind, removeItem)}
               << Route{"POST", one + "/duplicate", Needs::Member, {"project", "newName", "toProject"}, duplicate}
               << Route{"GET", one + "/uses", Needs::Member, {"project"}, withItem(kind, showUses)};
    }
    return routes;
}

} // namespace ty::server
