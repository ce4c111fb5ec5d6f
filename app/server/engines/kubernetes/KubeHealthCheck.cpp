#include "app/server/engines/kubernetes/KubeHealthCheck.h"

#include "app/server/engines/ClusterConnection.h"
#include "app/server/engines/kubernetes/PodStatus.h"
#include "models/core/Text.h"

#include <QJsonDocument>

namespace ty::server::kube {
namespace {

Result<QString> checkContext(const Kubectl& kubectl, const ClusterAccess& access)
{
    const QList<KubeContext> contexts = TRY(contextsOf(kubectl.local(), access.kubeconfig));
    QStringList names;
    for (const KubeContext& context : contexts)
        names << context.name;
    if (names.contains(access.context))
        return Tr::tr("The context %1, and the namespace %2.").arg(access.context, access.space);
    return Error{ErrorCode::NotFound, Tr::tr("The kubeconfig has no context %1.").arg(inQuotes(access.context))
                                          + (names.isEmpty() ? QString() : suggestion(access.context, names))};
}

/// Asks the API server about each right, which also works where a webhook authorizes.
Result<QStringList> missingRights(const Kubectl& kubectl, const QString& space)
{
    const QStringList rights = neededRights();
    QJsonArray reviews;
    for (const QString& right : rights) {
        const QString resource = right.section(' ', 1);
        const QJsonObject attributes{{"namespace", space},
                                     {"verb", right.section(' ', 0, 0)},
                                     {"group", resource == "jobs" ? "batch" : ""},
                                     {"resource", resource.section('/', 0, 0)},
                                     {"subresource", resource.section('/', 1)}};
        reviews << QJsonObject{{"apiVersion", "authorization.k8s.io/v1"},
                               {"kind", "SelfSubjectAccessReview"},
                               {"spec", QJsonObject{{"resourceAttributes", attributes}}}};
    }
    const CommandResult result =
        kubectl.run({"create", "--validate=false", "--filename=-", R"(--output=jsonpath={.status.allowed}{"\n"})"},
                    QJsonDocument(QJsonObject{{"apiVersion", "v1"}, {"kind", "List"}, {"items", reviews}}).toJson());
    const QStringList answers = result.output.split('\n', Qt::SkipEmptyParts);
    if (!result.isSuccess() || answers.size() != rights.size())
        return errorOf(result);
    QStringList missing;
    for (qsizetype i = 0; i < rights.size(); ++i) {
        if (answers[i] != "true")
            missing << rights[i];
    }
    return missing;
}

QString accountAt(const Kubectl& kubectl)
{
    const QJsonObject review{{"apiVersion", "authentication.k8s.io/v1"}, {"kind", "SelfSubjectReview"}};
    const CommandResult result =
        kubectl.run({"create", "--raw", "/apis/authentication.k8s.io/v1/selfsubjectreviews", "--filename=-"},
                    QJsonDocument(review).toJson());
    return QJsonDocument::fromJson(result.output.toUtf8())["status"]["userInfo"]["username"].toString();
}

} // namespace

QStringList neededRights()
{
    return {"create jobs",  "get jobs",         "list jobs",      "watch jobs",  "delete jobs", "create services",
            "get services", "delete services",  "create secrets", "get pods",    "list pods",   "watch pods",
            "get pods/log", "create pods/exec", "get pods/exec",  "list events", "watch events"};
}

ClusterStatus checkHealth(const Kubectl& kubectl, const QString& cluster, const ClusterAccess& access)
{
    ClusterStatus status{.cluster = cluster,
                         .state = ClusterState::Disconnected,
                         .home = access.workFolderOrDefault(),
                         .workFolder = access.workFolderOrDefault(),
                         .engine = EngineKind::Kubernetes,
                         .autoscales = access.autoscales};
    const auto passes = [&status](const QString& step, const Result<QString>& outcome) {
        status.steps << stepNamed(step, bool(outcome), outcome ? *outcome : outcome.error().message);
        status.message = outcome ? QString() : outcome.error().message;
        return bool(outcome);
    };
    if (!passes("kubeconfig", checkContext(kubectl, access)))
        return status;

    // Missing rights are tried again too, since they may be missing only while the API server starts.
    status.state = ClusterState::Unreachable;
    const Result<QJsonObject> version = kubectl.get("/version");
    const Result<QStringList> missing = version ? missingRights(kubectl, access.space) : version.error();
    if (!missing) {
        passes("connection", Error{ErrorCode::Unreachable, Tr::tr("kubectl says: %1").arg(missing.error().message)});
        return status;
    }
    status.kubernetesVersion = (*version)["gitVersion"].toString();
    status.account = accountAt(kubectl);
    passes("connection", status.account.isEmpty()
                             ? "Kubernetes " + status.kubernetesVersion
                             : Tr::tr("Kubernetes %1, as %2.").arg(status.kubernetesVersion, status.account));
    if (const Result<QJsonObject> space = kubectl.get("/api/v1/namespaces/" + access.space);
        !space && space.error().code == ErrorCode::NotFound) {
        passes("permissions",
               Error{ErrorCode::NotFound, Tr::tr("There is no namespace %1.").arg(inQuotes(access.space))});
        return status;
    }
    if (!passes("permissions",
                missing->isEmpty()
                    ? Result(Tr::tr("All that jobs need."))
                    : Error{ErrorCode::Forbidden,
                            Tr::tr("In the namespace %1, you may not: %2.").arg(access.space, missing->join(", "))}))
        return status;

    const Result<QList<ClusterNode>> nodes = findNodes(kubectl, access);
    status.nodes = nodes.value_or({});
    passes("nodes", nodes ? status.inventory()
                          : Tr::tr("They cannot be listed, so the Nodes page is empty. Jobs need no such right."));
    status.steps.last().limited = !nodes;
    status.state = ClusterState::Ready;
    status.seenAt = now();
    return status;
}

QString findGpuRuntimeClass(const Kubectl& kubectl, const ClusterStatus& cluster)
{
    const Result<QJsonObject> found = kubectl.get("/apis/node.k8s.io/v1/runtimeclasses/nvidia");
    const bool isOfK3s =
        !found && found.error().code == ErrorCode::Forbidden && cluster.kubernetesVersion.contains("+k3s");
    return found || isOfK3s ? "nvidia" : QString();
}

Result<QList<ClusterNode>> findNodes(const Kubectl& kubectl, const ClusterAccess& access)
{
    const QString unfinished = "?fieldSelector=status.phase!%3DSucceeded,status.phase!%3DFailed&resourceVersion=0";
    const QJsonArray nodes = TRY(kubectl.list("/api/v1/nodes"));
    Result<QJsonArray> pods = kubectl.list("/api/v1/pods" + unfinished);
    if (!pods)
        pods = kubectl.list(kubectl.pathOf("pods") + unfinished);
    return nodesFrom(nodes, pods.value_or({}), access.gpuLabel.isEmpty() ? defaultGpuLabel : access.gpuLabel);
}

} // namespace ty::server::kube
