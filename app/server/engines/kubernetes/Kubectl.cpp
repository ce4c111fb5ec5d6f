#include "app/server/engines/kubernetes/Kubectl.h"

#include "app/common/protocol/RunFolder.h"
#include "models/core/Paths.h"
#include "models/core/Text.h"

#include <QJsonDocument>
#include <QProcessEnvironment>
#include <QRegularExpression>

namespace ty::server::kube {
namespace {

/// What kubectl and the clouds' sign-in plugins go by. A member's kubectl gets nothing of the server's.
run::Variables variablesFor(const Account& local)
{
    static const QRegularExpression wanted("^(KUBECONFIG|KUBECACHEDIR|(?i:https?|no)_(?i:proxy)|(AWS|AZURE|CLOUDSDK|"
                                           "GOOGLE)_\\w+|DISPLAY|WAYLAND_DISPLAY)$");
    static const QRegularExpression secret("(SECRET|TOKEN|PASSWORD|KEY)(?!_FILE)");
    run::Variables variables = asBytes(local.loginVariables());
    // Arguments can be read by every user, so nothing that is itself a secret goes along.
    const QProcessEnvironment own = QProcessEnvironment::systemEnvironment();
    for (const QString& name : local.isMembers() ? QStringList() : own.keys().filter(wanted)) {
        if (!name.contains(secret) && !own.value(name).contains('@'))
            variables.emplace_back(name.toStdString(), own.value(name).toStdString());
    }
    return variables;
}

} // namespace

Kubectl::Kubectl(const Account& local, const ClusterAccess& access) : m_local(&local), m_namespace(access.space)
{
    const QString program = local.findProgram("kubectl");
    m_isInstalled = !program.isEmpty();
    m_approach = {"with", fromUtf8(run::serialize(run::Gateway{.variables = variablesFor(local)})), program};
    for (const auto& [option, value] : {std::pair("--kubeconfig=", absolutePath(access.kubeconfig, {}, local.home())),
                                        {"--context=", access.context},
                                        {"--namespace=", access.space}}) {
        if (!value.isEmpty())
            m_approach << option + value;
    }
}

QStringList Kubectl::approachInside(const QString& pod, const QString& container, const QStringList& command) const
{
    return approach(QStringList{"exec", "--stdin", "--quiet", pod, "--container=" + container, "--"} + command);
}

CommandResult Kubectl::finish(const QStringList& approach, const QByteArray& input) const
{
    const CommandResult result = runToEnd(*m_local, approach, input, std::chrono::minutes(2),
                                          Tr::tr("kubectl gave no answer within two minutes."));
    logCommand(m_namespace, QStringList("kubectl") + approach.mid(m_approach.size()), result);
    return result;
}

CommandResult Kubectl::run(const QStringList& arguments, const QByteArray& input) const
{
    return finish(approach(QStringList("--request-timeout=30s") + arguments), input);
}

CommandResult Kubectl::runInside(const QString& pod, const QString& container, const QStringList& command,
                                 const QByteArray& input) const
{
    return finish(approachInside(pod, container, command), input);
}

Result<QJsonObject> Kubectl::get(const QString& path) const
{
    const CommandResult result = run({"get", "--raw", path});
    return result.isSuccess() ? Result(QJsonDocument::fromJson(result.output.toUtf8()).object()) : errorOf(result);
}

Result<QJsonArray> Kubectl::list(const QString& path) const
{
    return get(path).and_then([](const QJsonObject& listing) { return Result(listing["items"].toArray()); });
}

Result<> Kubectl::create(const QList<QJsonObject>& objects) const
{
    QJsonArray items;
    for (const QJsonObject& object : objects)
        items << object;
    const QJsonObject list{{"apiVersion", "v1"}, {"kind", "List"}, {"items", items}};
    CommandResult result = run({"create", "--validate=false", "--filename=-"}, QJsonDocument(list).toJson());
    QStringList lines = result.errors.split('\n', Qt::SkipEmptyParts);
    const bool wereThere = lines.removeIf([](const QString& line) { return line.contains("(AlreadyExists)"); }) > 0;
    lines.removeIf([](const QString& line) { return line.startsWith("Warning: "); });
    result.errors = lines.join('\n');
    return result.isSuccess() || (wereThere && lines.isEmpty()) ? Result<>() : errorOf(result);
}

QString Kubectl::pathOf(const QString& resource) const
{
    return (resource == "jobs" ? "/apis/batch/v1" : "/api/v1") + ("/namespaces/" + m_namespace + '/' + resource);
}

QString complaintIn(const QString& errors)
{
    static const QRegularExpression chatter(R"(^([EWI]\d{4} |Warning: |command terminated))");
    static const QRegularExpression preamble(
        R"(^([Ee]rror( from server( \(\w+\))?)?: )?(error when creating "STDIN": )?)");
    QStringList lines = errors.split('\n', Qt::SkipEmptyParts);
    lines.removeIf([](const QString& line) { return line.contains(chatter); });
    const QString text = lines.mid(0, 2).join(' ').simplified().remove(preamble).left(500);
    return text.isEmpty() || text.endsWith('.') || text.endsWith('?') ? text : text + '.';
}

Error errorOf(const CommandResult& result)
{
    static const QRegularExpression refusal(
        R"(\((Forbidden|Invalid|BadRequest|RequestEntityTooLarge)\)|is invalid: |denied the request)");
    const QString text = complaintIn(result.errors);
    ErrorCode code = ErrorCode::Unreachable;
    if (result.errors.contains("(NotFound)"))
        code = ErrorCode::NotFound;
    else if (result.errors.contains(refusal))
        code = ErrorCode::Forbidden;
    return {code, text.isEmpty() ? Tr::tr("kubectl failed without a word.") : text};
}

Result<QList<KubeContext>> contextsOf(const Account& local, const QString& kubeconfig)
{
    const Kubectl kubectl(local, {.kubeconfig = kubeconfig});
    if (!kubectl.isInstalled())
        return Error{ErrorCode::Conflict,
                     local.error().value_or(Tr::tr("kubectl is not installed on the server's computer."))};
    const CommandResult result = kubectl.run({"config", "view", "--output=json"});
    if (!result.isSuccess())
        return Error{ErrorCode::Conflict,
                     Tr::tr("kubectl cannot read the kubeconfig: %1").arg(complaintIn(result.errors))};
    const QJsonDocument config = QJsonDocument::fromJson(result.output.toUtf8());
    QList<KubeContext> contexts;
    for (const QJsonValue entry : config["contexts"].toArray())
        contexts << KubeContext{entry["name"].toString(), entry["context"]["namespace"].toString("default"),
                                entry["name"] == config["current-context"]};
    return contexts;
}

} // namespace ty::server::kube
