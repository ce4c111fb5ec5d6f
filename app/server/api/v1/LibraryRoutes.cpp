#include "app/server/api/v1/LibraryRoutes.h"

#include "app/server/api/Route.h"
#include "models/domain/library/ItemCheck.h"
#include "models/domain/library/ItemDocument.h"
#include "models/domain/spec/Secrets.h"
#include "models/domain/spec/SpecPaths.h"

namespace ty::server {
namespace {

/// An empty `after` is for a project that has been deleted.
void followProject(const Services& services, const QString& before, const QString& after)
{
    services.members.renameProject(before, after);
    services.rules.renameProject(before, after);
}

using ItemHandler = Result<> (*)(RouteCall&, const LibraryItem&);

/// For the routes below /KIND/{name}: finds the item first.
std::function<Result<>(RouteCall&)> withItem(LibraryKind kind, ItemHandler handle)
{
    return [kind, handle](RouteCall& call) -> Result<> {
        const Result<LibraryItem> item = call.services.library.find(call.member, {kind, call.id, call.text("project")});
        const bool changesIt = call.exchange.request().method == "PUT" || call.exchange.request().method == "DELETE";
        const Result<> meant = item && changesIt ? item->checkProject(call.text("project")) : Result<>();
        return !item ? item.error() : meant ? handle(call, *item) : meant;
    };
}

Result<LibraryItem> itemInBody(const RouteCall& call, LibraryKind kind, const std::optional<LibraryItem>& old = {})
{
    Result<DocumentNode> document = parseDocument(call.exchange.request().body);
    if (document && old && document->value("name").isNull())
        document->addText("name", old->name);
    if (document && old && document->value("project").isNull())
        document->addText("project", old->project);
    Result<LibraryItem> item = document ? readLibraryItem(*document, kind) : document.error();
    if (const QString home = call.account().home(); item && !home.isEmpty())
        item->spec = withAbsolutePaths(item->spec, {}, home);
    return item;
}

Result<> saveItem(RouteCall& call, LibraryKind kind, const std::optional<LibraryItem>& old)
{
    const bool dryRun = call.flag("dryRun");
    const Result<LibraryItem> wanted = call.check() ? itemInBody(call, kind, old) : call.check().error();
    if (!wanted)
        return wanted.error();
    Result<LibraryItem> item = dryRun ? call.services.library.prepare(call.member, *wanted, old)
                                      : call.services.library.save(call.member, *wanted, old);
    if (!item)
        return item.error();
    item->credential.secret.clear();
    if (old && !dryRun && kind == LibraryKind::Project)
        followProject(call.services, old->name, item->name);
    call.respondWhenStored(http::Response::json(*item, old || dryRun ? 200 : 201));
    return {};
}

Result<> listItems(RouteCall& call, LibraryKind kind)
{
    const QString project = call.text("project");
    if (const Result<LibraryItem> found = call.services.library.find(call.member, {LibraryKind::Project, project});
        !project.isEmpty() && !found)
        return Error::at({{"project", found.error().message}});
    const Library library = call.services.library.seenBy(call.member);
    call.exchange.respond(http::Response::json(
        Page<LibraryItem>{project.isEmpty() ? library.ofKind(kind) : library.usableIn(kind, project)}));
    return {};
}

Result<> showItem(RouteCall& call, const LibraryItem& item)
{
    call.exchange.respond(http::Response::json(item));
    return {};
}

Result<> replaceItem(RouteCall& call, const LibraryItem& item)
{
    return saveItem(call, item.kind, item);
}

Result<> removeItem(RouteCall& call, const LibraryItem& item)
{
    if (Result<> removed = deleteItem(call, item); !removed)
        return removed;
    call.respondWhenStored({204});
    return {};
}

Result<> duplicateItem(RouteCall& call, const LibraryItem& item)
{
    const QString project = call.exchange.request().query.value("toProject", item.project);
    const Result<LibraryItem> copy =
        call.services.library.duplicate(call.member, item, call.text("newName").trimmed(), project);
    if (!copy)
        return copy.error();
    call.respondWhenStored(http::Response::json(*copy, 201));
    return {};
}

Result<> showUses(RouteCall& call, const LibraryItem& item)
{
    call.exchange.respond(http::Response::json(call.services.library.usesOf(call.member, item)));
    return {};
}

Result<> showLibrary(RouteCall& call)
{
    call.exchange.respond(http::Response::json(Page<LibraryItem>{call.services.library.seenBy(call.member).items}));
    return {};
}

Result<> discoverEnvironments(RouteCall& call)
{
    call.respondWhenStored(
        http::Response::json(Page<LibraryItem>{call.services.library.discoverEnvironments(call.member)}));
    return {};
}

Result<> testSource(RouteCall& call)
{
    Result<LibraryItem> item = itemInBody(call, LibraryKind::Data);
    if (!item)
        return item.error();
    const Library seen = call.services.library.seenBy(call.member);
    if (const LibraryItem* stored = seen.find(LibraryKind::Data, item->name, item->project))
        item->spec = unmasked(item->spec, call.services.library.sealedPartOf(*stored));
    item->rename("source"); // It can be tried before it has a name.
    if (const QList<FieldError> faults = checkItem(*item, seen); !faults.isEmpty())
        return Error::at(faults);
    if (const LibraryItem* project = call.services.library.library().find(LibraryKind::Project, item->project);
        project && call.member.whyNotSubmit(project->name))
        return forbid(call.member.whyNotSubmit(project->name));
    call.probe().test(
        item->spec.dataSources().first(), item->project, &call.exchange,
        [&exchange = call.exchange](const ConnectionTest& test) { exchange.respond(http::Response::json(test)); });
    return {};
}

} // namespace

Result<> deleteItem(const RouteCall& call, const LibraryItem& item)
{
    const ItemKey key = item.key();
    if (Result<> removed = call.services.library.remove(call.member, item); !removed)
        return removed;
    if (key.kind == LibraryKind::Project)
        followProject(call.services, key.name, {});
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
        routes
            << Route{"GET", all, Needs::Member, {"project"}, [kind](RouteCall& call) { return listItems(call, kind); }}
            << Route{"POST",
                     all,
                     Needs::Member,
                     {"dryRun"},
                     [kind](RouteCall& call) { return saveItem(call, kind, {}); }}
            << Route{"GET", one, Needs::Member, {"project"}, withItem(kind, showItem)}
            << Route{"PUT", one, Needs::Member, {"project", "dryRun"}, withItem(kind, replaceItem)}
            << Route{"DELETE", one, Needs::Member, {"project"}, withItem(kind, removeItem)}
            << Route{"POST",
                     one + "/duplicate",
                     Needs::Member,
                     {"project", "newName", "toProject"},
                     withItem(kind, duplicateItem)}
            << Route{"GET", one + "/uses", Needs::Member, {"project"}, withItem(kind, showUses)};
    }
    return routes;
}

} // namespace ty::server
