#include "app/cli/support/Command.h"
#include "app/cli/support/Prompt.h"
#include "models/domain/telemetry/LogText.h"
#include "models/presentation/ClusterDetails.h"

namespace ty::cli {
namespace {

/// Nothing at the end of the input, which gives the sign-in up.
std::optional<QString> askFor(const ClusterPrompt& prompt)
{
    const QString question = prompt.text.trimmed();
    const qsizetype lastLine = question.lastIndexOf('\n') + 1;
    if (!isInteractive() || lastLine > 0)
        printLine(isInteractive() ? question.left(lastLine - 1) : question, stderr);
    // The cluster wrote this text, so it must not drive the terminal.
    const QString shown = plainLogLine(question.mid(lastLine));
    const QString answer = prompt.confirms ? askLine(shown).trimmed().toLower() : askSecret(shown);
    if (answer.isEmpty() && hasInputEnded())
        return std::nullopt;
    if (!prompt.confirms)
        return answer;
    return answer == "yes" || answer == "y" ? "yes" : "no";
}

Result<int> testCluster(Session& session, const QString& name, bool json)
{
    ClusterStatus status = TRY(session.ask(session.api().testCluster(name)));
    while (status.prompt)
        status = TRY(session.api().answerPrompt(name, {status.prompt->id, askFor(*status.prompt)}).wait());

    QList<QStringList> rows;
    for (const ClusterStep& step : status.steps)
        rows << QStringList{step.ok ? "ok" : "FAILED", step.title, step.message};
    printTableOrJson(json, status, rows);
    if (const ClusterStep* failed = status.failedStep())
        return Error{ErrorCode::Unreachable,
                     Tr::tr("The step %1 failed. %2").arg(inQuotes(failed->title), failed->message)};
    if (status.state != ClusterState::Ready)
        return Error{ErrorCode::Unreachable, label(status.state) + ". " + status.message};
    return 0;
}

void printClusterStatus(const ClusterStatus& status)
{
    QList<QStringList> rows{{Tr::tr("Cluster"), status.cluster}};
    for (const Detail& detail : clusterDetails(status) << Detail{Tr::tr("Work folder"), status.workFolder}) {
        if (!detail.value.isEmpty())
            rows << QStringList{detail.label, detail.value};
    }
    printTable(rows);
    QList<NodeReport> nodes;
    for (const ClusterNode& node : status.nodes)
        nodes << reportOf(node);
    if (!nodes.isEmpty()) {
        printLine({});
        printClusterNodes(nodes);
    }
}

Result<int> showClusterStatuses(Session& session, const QStringList& names, bool json)
{
    if (names.size() > 1)
        return Error{ErrorCode::Invalid, Tr::tr("Give one name, or none for all.")};
    TRY(session.connect());
    if (!names.isEmpty()) {
        const ClusterStatus status = TRY(session.api().clusterStatus(names.first()).wait());
        printTextOrJson(json, status, printClusterStatus);
        return 0;
    }
    const Page<ClusterStatus> all = TRY(session.api().clusterStatuses().wait());
    QList<QStringList> rows{{"NAME", "STATE", "ACCOUNT", "DETAILS"}};
    for (const ClusterStatus& status : all.items)
        rows << QStringList{status.cluster, keyOf(status.state), orDash(status.account),
                            status.state == ClusterState::Ready ? status.inventory() : status.message};
    if (json)
        printJson(all.items);
    else if (all.items.isEmpty())
        printLine(
            Tr::tr("There is no cluster. Add one with: trainctl cluster add NAME --slurm --ssh HOST, or --kubernetes"));
    else
        printTable(rows, true);
    return 0;
}

Result<int> listKubeContexts(Session& session, const QString& kubeconfig, bool json)
{
    const Page<KubeContext> page = TRY(session.ask(session.api().kubeContexts(kubeconfig)));
    QList<QStringList> rows{{"CONTEXT", "NAMESPACE", ""}};
    for (const KubeContext& context : page.items)
        rows << QStringList{context.name, context.space, context.isCurrent ? Tr::tr("current") : QString()};
    printTableOrJson(json, page.items, rows, true);
    return 0;
}

} // namespace

Result<LibraryItem> withKubeContext(Session& session, LibraryItem item)
{
    ClusterAccess& access = item.access;
    if (!access.takesContext() || (!access.context.isEmpty() && !access.space.isEmpty()))
        return item;
    const Page<KubeContext> page = TRY(session.api().kubeContexts(access.kubeconfig).wait());
    QStringList names;
    for (const KubeContext& context : page.items) {
        names << context.name;
        if (access.context.isEmpty() ? context.isCurrent : context.name == access.context) {
            access.context = context.name;
            access.space = access.space.isEmpty() ? context.space : access.space;
            return item;
        }
    }
    return Error::at({{"context", (access.context.isEmpty()
                                       ? Tr::tr("The kubeconfig has no current context.")
                                       : Tr::tr("The kubeconfig has no context %1.").arg(inQuotes(access.context)))
                                      + (names.isEmpty() ? QString() : suggestion(access.context, names))}});
}

void declareClusterChecks(Command& command)
{
    Command contexts = command.subcommand("contexts", "List the contexts of your kubeconfig on the server");
    contexts.runs([&file = contexts.text("--kubeconfig FILE", "Read this kubeconfig instead of the usual one"),
                   &json = contexts.json()](Session& session) { return listKubeContexts(session, file, json); });
    Command test =
        command.subcommand("test", "Connect, answer what ssh asks, and check each step; exits 1 if one fails");
    test.runs([&name = test.text("NAME", "The name in the library"), &json = test.json()](Session& session) {
        return testCluster(session, name, json);
    });

    Command status = command.subcommand("status", "Show what is known of the clusters");
    status.runs([&names = status.texts("NAME", "One cluster, with its partitions and nodes", false),
                 &json = status.json()](Session& session) { return showClusterStatuses(session, names, json); });

    Command hosts = command.subcommand("hosts", "List the hosts of your ssh configuration on the server");
    hosts.runs([&json = hosts.json()](Session& session) -> Result<int> {
        const Page<QString> page = TRY(session.ask(session.api().sshHosts()));
        if (json)
            printJson(page.items);
        else if (!page.items.isEmpty())
            printLine(page.items.join('\n'));
        return 0;
    });
}

} // namespace ty::cli
