#include "app/cli/support/ItemArgument.h"
#include "app/cli/support/ItemOptions.h"
#include "app/cli/support/Output.h"
#include "models/domain/launch/CommandLine.h"
#include "models/domain/library/ItemDocument.h"
#include "models/presentation/Fit.h"
#include "models/presentation/ItemDetails.h"
#include "models/wire/DocumentText.h"

namespace ty::cli {
namespace {

/// Only a size that belongs to a cluster needs more than the server's own figures.
std::function<Fit(const LibraryItem&)> fitFinder(Session& session, const Machine& machine,
                                                 const QList<LibraryItem>& items)
{
    const bool asks = std::ranges::any_of(
        items, [](const LibraryItem& item) { return item.kind == LibraryKind::Compute && item.spec.isOnCluster(); });
    const auto clusters = asks ? session.api().library(LibraryKind::Cluster).wait() : Page<LibraryItem>{};
    const auto statuses = asks ? session.api().clusterStatuses().wait() : Page<ClusterStatus>{};
    return [machine, library = Library{clusters ? clusters->items : QList<LibraryItem>()},
            known = statuses ? statuses->items : QList<ClusterStatus>()](const LibraryItem& item) {
        return Fit::of(item.spec, library, machine, known);
    };
}

Result<int> printItems(Session& session, const Call<Page<LibraryItem>>& call, bool json)
{
    const Page<LibraryItem> page = TRY(session.ask(call));
    const ServerInfo server = TRY(session.api().serverInfo().wait());
    const auto fitOf = fitFinder(session, server.machine, page.items);
    QList<QStringList> rows{{"NAME", "PROJECT", "DETAILS"}};
    for (const LibraryItem& item : page.items) {
        QStringList details{item.kind == LibraryKind::Environment ? softwareOf(item) : item.description.simplified(),
                            briefOf(item)};
        if (item.kind == LibraryKind::Compute)
            details << (item.spec.isOnCluster() ? Tr::tr("on %1").arg(item.spec.cluster) : QString())
                    << fitOf(item).verdict.toLower();
        QString scope = item.project;
        if (!isScoped(item.kind))
            scope = "-";
        else if (item.builtIn)
            scope = "built in";
        else if (item.project.isEmpty())
            scope = "all";
        rows << QStringList{item.name, scope, joined(details)};
    }
    printTableOrJson(json, page.items, rows, true);
    return 0;
}

void printUses(const ItemUses& uses)
{
    QList<QStringList> rows{{"KIND", "NAME", "PROJECT", "STATUS"}};
    for (const ItemKey& key : uses.items)
        rows << QStringList{noun(key.kind), key.name, key.project.isEmpty() ? "all" : key.project, "-"};
    for (const ItemUses::Use& job : uses.jobs)
        rows << QStringList{Tr::tr("job"), job.name, job.project, keyOf(job.status)};
    if (rows.size() > 1)
        printTable(rows);
    else
        printLine(Tr::tr("Nothing uses it."));
    if (uses.jobCount > uses.jobs.size())
        printLine(Tr::tr("And %1 older jobs.").arg(uses.jobCount - uses.jobs.size()));
}

void declareReading(Command& parent, LibraryKind kind)
{
    Command list = parent.subcommand("list", "List the items of this kind");
    list.runs([kind, &project = list.text("--project NAME", "List only what this project can use"),
               &json = list.json()](Session& session) {
        return printItems(session, session.api().library(kind, project), json);
    });

    Command show = parent.subcommand("show", "Show an item's settings");
    show.runs(
        [which = ItemArgument(show, kind), &json = show.json(),
         &yaml = show.flag("--yaml", "Print it as a file that create and edit take")](Session& session) -> Result<int> {
            const LibraryItem item = TRY(which.find(session));
            QList<QStringList> rows = rowsOf(itemDetails(item));
            if (const auto server = item.kind == LibraryKind::Compute ? session.api().serverInfo().wait() : Error{})
                rows << QStringList{Tr::tr("Right now"), fitFinder(session, server->machine, {item})(item).text()};
            if (yaml)
                std::ignore = printBytes(toYaml(writeFlatItem(item)));
            else
                printTableOrJson(json, item, rows);
            return 0;
        });

    Command usedBy = parent.subcommand("used-by", "List the jobs and items that use an item");
    usedBy.runs([which = ItemArgument(usedBy, kind), &json = usedBy.json()](Session& session) -> Result<int> {
        const LibraryItem item = TRY(which.find(session));
        const ItemUses uses = TRY(session.api().usesOf(item.key()).wait());
        printTextOrJson(json, uses, printUses);
        return 0;
    });
}

Result<LibraryItem> createItem(Session& session, const ItemOptions& options, const DocumentNode& base)
{
    const LibraryItem wanted = TRY(options.applyTo(base, session.api().locator().home()));
    TRY(session.connect());
    const LibraryItem whole = TRY(withKubeContext(session, wanted));
    return session.api().saveItem(whole).wait();
}

void declareCreate(Command command, LibraryKind kind)
{
    command.alias("add");
    const QStringList& names = command.texts("NAME", "Its name, unless the file gives one", false);
    const QString* job =
        kind == LibraryKind::Template ? &command.text("--from-job JOB", "Start from this job") : nullptr;
    command.runs([&names, job, options = ItemOptions(command, kind, true),
                  &json = command.json()](Session& session) -> Result<int> {
        if (names.size() > 1)
            return Error{ErrorCode::Invalid, Tr::tr("Give one name. Put it in quotation marks if it has spaces.")};
        DocumentNode base = DocumentNode::map();
        if (job && !job->isEmpty()) {
            const Job found = TRY(session.findJob(*job, {}));
            const LibraryItem draft = TRY(session.api().asTemplate(found.id).wait());
            base = writeFlatItem(draft);
        }
        if (!names.isEmpty())
            base.set("name", DocumentNode::of(names.first()));
        const Result<LibraryItem> item = createItem(session, options, base);
        if (!item)
            return options.located(item.error());
        printLineOrJson(json, *item, Tr::tr("%1: created").arg(item->name));
        if (item->access.isCluster() && !json)
            printLine(Tr::tr("Connect to it with: trainctl cluster test %1").arg(shellQuote(item->name)), stderr);
        return 0;
    });
}

void declareEdit(Command command, LibraryKind kind)
{
    const ItemArgument which(command, kind);
    command.runs(
        [which, options = ItemOptions(command, kind, false), &json = command.json()](Session& session) -> Result<int> {
            const LibraryItem old = TRY(which.findToChange(session));
            LibraryItem wanted = TRY(options.applyTo(writeFlatItem(old), session.api().locator().home()));
            wanted.revision = old.revision;
            const Result<LibraryItem> item = session.api().saveItem(wanted, old.key()).wait();
            if (!item)
                return options.located(item.error());
            printLineOrJson(json, *item, Tr::tr("%1: saved").arg(item->name));
            return 0;
        });
}

void declareCopyAndDelete(Command& parent, LibraryKind kind)
{
    Command copy = parent.subcommand("duplicate", "Copy an item");
    const ItemArgument original(copy, kind);
    const QStringList& newName = copy.texts("NEW_NAME", "The copy's name (default: NAME-copy)", false);
    copy.runs([original, &newName, &target = copy.text("--to-project NAME", "The copy's project, or all"),
               &json = copy.json()](Session& session) -> Result<int> {
        const LibraryItem item = TRY(original.find(session));
        QString project = target;
        if (target.isNull())
            project = item.project;
        else if (target == "all")
            project.clear();
        const LibraryItem made = TRY(session.api().duplicateItem(item.key(), newName.join(' '), project).wait());
        printLineOrJson(json, made, Tr::tr("%1: created").arg(made.name));
        return 0;
    });

    Command remove = parent.subcommand("delete", "Delete an item. Jobs keep their copies, and no data is touched");
    remove.runs([which = ItemArgument(remove, kind), &json = remove.json()](Session& session) -> Result<int> {
        const LibraryItem item = TRY(which.findToChange(session));
        TRY(session.api().removeItem(item.key()).wait());
        printLineOrJson(json, item, Tr::tr("%1: deleted").arg(item.name));
        return 0;
    });
}

void declareTest(Command command)
{
    command.runs(
        [which = ItemArgument(command, LibraryKind::Data), &json = command.json()](Session& session) -> Result<int> {
            const LibraryItem item = TRY(which.find(session));
            const ConnectionTest test = TRY(session.api().testSource(item).wait());
            printLineOrJson(json, test, test.message, test.ok ? stdout : stderr);
            return test.ok ? 0 : 1;
        });
}

} // namespace

void declareLibrary(Command command, LibraryKind kind)
{
    declareReading(command, kind);
    declareCreate(command.subcommand("create", "Create an item, from options or a file"), kind);
    declareEdit(command.subcommand("edit", "Change some of an item's keys, or replace it with a file"), kind);
    declareCopyAndDelete(command, kind);
    if (kind == LibraryKind::Cluster)
        declareClusterChecks(command);
    if (kind == LibraryKind::Data) {
        declareTest(command.subcommand("test", "Try the connection; exits 1 if it fails"));
        declareDataUpload(command.subcommand("upload", "Copy it to a cluster, and note its location there"));
    }
    if (kind == LibraryKind::Environment) {
        declareEnvironmentBuild(command.subcommand("build", "Build it on a cluster from an environment.yml, as a job"));
        Command discover =
            command.subcommand("discover", "Add the venvs and conda environments that are new on the server");
        discover.runs([&json = discover.json()](Session& session) {
            return printItems(session, session.api().discoverEnvironments(), json);
        });
    }
}

} // namespace ty::cli
