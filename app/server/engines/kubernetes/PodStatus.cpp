#include "app/server/engines/kubernetes/PodStatus.h"

#include "app/common/protocol/Pod.h"
#include "app/server/engines/kubernetes/Manifests.h"
#include "models/core/Text.h"

#include <QRegularExpression>

#include <cmath>

namespace ty::server::kube {
namespace {

QString sentenceOf(const QString& text)
{
    const QString line = text.simplified().left(600);
    return line.isEmpty() || line.endsWith('.') ? line : line + '.';
}

QJsonValue entryOf(const QJsonValue& list, const char* key, const QString& value)
{
    for (const QJsonValue entry : list.toArray()) {
        if (entry[key] == value)
            return entry;
    }
    return {};
}

QJsonValue containerIn(const QJsonObject& pod, const QString& name)
{
    return entryOf(pod["status"][name == initContainer ? "initContainerStatuses" : "containerStatuses"], "name", name);
}

/// One of the causes in "0/3 nodes are available: 1 Insufficient cpu, 2 node(s) were unschedulable."
QString obstacleInWords(const QString& cause, int count)
{
    const QList<std::pair<QString, QString>> known{
        {"Insufficient nvidia.com/gpu", Tr::tr("too few free GPUs")},
        {"Insufficient cpu", Tr::tr("too few free CPUs")},
        {"Insufficient memory", Tr::tr("too little free memory")},
        {"Insufficient ephemeral-storage", Tr::tr("too little free storage")},
        {"Too many pods", Tr::tr("no room for another pod")},
        {"affinity", Tr::tr("another GPU type, name or label")},
        {"NodeAffinity", Tr::tr("another GPU type, name or label")},
        {"unschedulable", Tr::tr("a cordon")},
        {"taint", (Tr::tr("a taint that the job does not tolerate") + ' ' + cause.section("taint", 1).remove("(s)"))
                      .simplified()}};
    const auto found = std::ranges::find_if(known, [&cause](const auto& entry) { return cause.contains(entry.first); });
    if (found == known.end())
        return count > 0 ? QString("%1 %2").arg(count).arg(cause) : cause;
    return (count == 1 ? Tr::tr("%1 node has %2") : Tr::tr("%1 nodes have %2")).arg(count).arg(found->second);
}

Pod::Snag pullSnag(const QString& image, const QString& reason, const QString& message)
{
    static const QRegularExpression locked("unauthorized|authoriz|denied|401|403|no basic auth",
                                           QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression absent("not found|manifest unknown|no match for platform");
    const QString words = QString(message).remove(image);
    QString cause;
    if (reason == "ErrImageNeverPull")
        cause = Tr::tr("the node does not have it, and the pull policy is Never.");
    else if (reason == "InvalidImageName")
        cause = Tr::tr("that is not the name of an image.");
    else if (words.contains(locked))
        cause = Tr::tr("the registry refused, so check the name, and the credential or the pull secret.");
    else if (words.contains(absent))
        cause = Tr::tr("the registry has no such image.");
    return {{ReasonCode::PullFailed,
             Tr::tr("The image %1 could not be pulled: %2")
                 .arg(inQuotes(image), cause.isEmpty() ? sentenceOf(message.section(": ", -3)) : cause)},
            !cause.isEmpty()};
}

Resources requestsOf(const QJsonValue& pod)
{
    Resources sum{0};
    for (const QJsonValue container : pod["spec"]["containers"].toArray()) {
        const QJsonValue requests = container["resources"]["requests"];
        sum += {std::llround(numberIn(requests["cpu"]) * 1000), std::llround(numberIn(requests["memory"])),
                static_cast<int>(numberIn(requests[gpuResource]))};
    }
    return sum;
}

} // namespace

PodEvent eventFrom(const QJsonObject& event)
{
    const QString time = event["firstTimestamp"].toString(event["eventTime"].toString());
    return {event["reason"].toString(), sentenceOf(event["message"].toString()), event["type"] == "Warning",
            parseTime(time).value_or(now()), event["metadata"]["name"].toString()};
}

QString historyLineOf(const PodEvent& event)
{
    const QStringList routine{"Created",          "Started",     "Killing",
                              "SuccessfulCreate", "Completed",   "BackoffLimitExceeded",
                              "FailedScheduling", "FailedCreate"};
    if (routine.contains(event.reason) || event.message.contains("already present on machine")
        || event.message.startsWith("Error: "))
        return {};
    return event.reason + ": " + event.message;
}

ContainerPhase Pod::phaseOf(const QString& container) const
{
    const QJsonValue state = containerIn(json, container)["state"];
    if (isOver() || state["terminated"].isObject())
        return ContainerPhase::Ended;
    return state["running"].isObject() ? ContainerPhase::Running : ContainerPhase::Waiting;
}

bool Pod::isOver() const
{
    // The deletion timestamp is when the grace period ends.
    const std::optional<Time> deadline = parseTime(json["metadata"]["deletionTimestamp"].toString());
    const QString phase = json["status"]["phase"].toString();
    return isGone || phase == "Failed" || phase == "Succeeded"
           || (deadline && now() > *deadline + std::chrono::minutes(1));
}

bool Pod::hasGivenUp() const
{
    return std::ranges::any_of(std::array{initContainer, sidecarContainer}, [this](QLatin1String container) {
        return containerIn(json, container)["state"]["terminated"]["exitCode"].toInt() == run::pod::gaveUp;
    });
}

std::optional<Reason> Pod::whyUnplaced() const
{
    static const QRegularExpression summary(R"(^0/(\d+) nodes are available: (.*?)\.(?: |$))");
    static const QRegularExpression between(R"(, (?=\d+ ))");
    const QJsonValue condition = entryOf(json["status"]["conditions"], "type", "PodScheduled");
    if (!node().isEmpty() || condition["status"] != "False")
        return std::nullopt;
    const QString message = condition["message"].toString();
    const QRegularExpressionMatch match = summary.match(message);
    if (!match.hasMatch() || !match.captured(2).front().isDigit())
        return Reason{
            ReasonCode::Held,
            Tr::tr("Kubernetes cannot place it: %1").arg(sentenceOf(match.hasMatch() ? match.captured(2) : message))};

    QStringList obstacles;
    for (const QString& part : match.captured(2).split(between))
        obstacles << obstacleInWords(part.section(' ', 1), part.section(' ', 0, 0).toInt());
    // Where not even preemption would help, the pod is larger than the node.
    const QString remedy = message.section("preemption: ", 1);
    const bool isHopeless =
        remedy.contains("not helpful") && !remedy.contains("victims") && !remedy.contains("Insufficient");
    const bool lacksRoom = !isHopeless && (message.contains("Insufficient") || message.contains("Too many pods"));
    return Reason{
        lacksRoom ? ReasonCode::WaitingForResources : ReasonCode::Held,
        (lacksRoom ? Tr::tr("Waits for room: %1.") : Tr::tr("No node suits it: %1.")).arg(obstacles.join(", "))};
}

std::optional<Pod::Snag> Pod::snag() const
{
    for (const QLatin1String name : {initContainer, taskContainer, sidecarContainer}) {
        const QJsonValue container = containerIn(json, name);
        const QJsonValue waiting = container["state"]["waiting"];
        const QJsonValue ended = container["state"]["terminated"];
        const QString reason = waiting["reason"].toString(ended["reason"].toString());
        const QString message = waiting["message"].toString(ended["message"].toString());
        const QJsonValue asked =
            entryOf(json["spec"][name == initContainer ? "initContainers" : "containers"], "name", name);
        if (reason.contains("Image"))
            return pullSnag(asked["image"].toString(), reason, message);
        if (name == initContainer && message.contains("executable file not found"))
            return Snag{{ReasonCode::StartFailed,
                         Tr::tr("The image %1 has no shell. Give the cluster a helper image that has one.")
                             .arg(inQuotes(asked["image"].toString()))},
                        true};
        if (reason == "StartError" && name == taskContainer && numberIn(asked["resources"]["limits"]["memory"]) > 0
            && numberIn(asked["resources"]["limits"]["memory"]) < 16 * MiB)
            return Snag{{ReasonCode::OutOfMemory, Tr::tr("Its container could not start with so little memory.")},
                        true};
        if (reason.endsWith("Error") && reason != "Error")
            return Snag{
                {ReasonCode::StartFailed, Tr::tr("Its container could not be started: %1").arg(sentenceOf(message))},
                ended.isObject()};
    }
    return std::nullopt;
}

std::optional<Reason> Pod::whyEnded(const QList<PodEvent>& events) const
{
    const QJsonValue disruption = entryOf(json["status"]["conditions"], "type", "DisruptionTarget");
    QString cause =
        json["status"]["reason"].toString(disruption["status"] == "True" ? disruption["reason"].toString() : QString());
    QString message = sentenceOf(json["status"]["message"].toString(disruption["message"].toString()));
    for (const PodEvent& event : cause.isEmpty() ? events : QList<PodEvent>()) { // For a pod that went away unseen.
        if (event.reason == "Evicted" || event.reason == "Preempted" || event.reason == "TaintManagerEviction")
            std::tie(cause, message) = std::tie(event.reason, event.message);
    }

    if (cause.startsWith("Preempt"))
        return Reason{ReasonCode::Preempted, Tr::tr("Kubernetes preempted it for a pod of a higher priority.")};
    if (cause == "EvictionByEvictionAPI")
        return Reason{ReasonCode::Evicted, Tr::tr("Its pod was evicted, as happens when a node is drained.")};
    if (cause == "Evicted")
        return Reason{ReasonCode::Evicted, Tr::tr("Its pod was evicted. %1").arg(message).trimmed()};
    if (!cause.isEmpty())
        return Reason{ReasonCode::NodeFailed,
                      Tr::tr("The node %1 failed, or turned its pod away. %2").arg(node(), message).simplified()};
    if (containerIn(json, taskContainer)["state"]["terminated"]["reason"] == "OOMKilled") {
        const double limit =
            numberIn(entryOf(json["spec"]["containers"], "name", taskContainer)["resources"]["limits"]["memory"]);
        return Reason{
            ReasonCode::OutOfMemory,
            limit > 0
                ? Tr::tr("Ran out of memory, and was killed at its limit of %1.").arg(formatSize(std::llround(limit)))
                : Tr::tr("Its node ran out of memory, and killed it.")};
    }
    if (isLeaving())
        return Reason{ReasonCode::Cancelled, Tr::tr("Its pod was deleted from outside Trainyard.")};
    return std::nullopt;
}

Reason whyRefused(const QString& message)
{
    static const QRegularExpression excess(
        R"(exceeded quota: (\S+), requested: (\S+), used: (\S+), limited: (\S+?)\.?$)");
    static const QRegularExpression unstated(R"(failed quota: (\S+): must specify (\S*memory))");
    if (const QRegularExpressionMatch match = excess.match(message); match.hasMatch()) {
        const QStringList requested = match.captured(2).split(',');
        const QStringList limited = match.captured(4).split(',');
        for (qsizetype i = 0; i < std::min(requested.size(), limited.size()); ++i) {
            if (numberIn(requested[i].section('=', 1)) > numberIn(limited[i].section('=', 1)))
                return {ReasonCode::Held,
                        Tr::tr("It needs %1, and the namespace's quota %2 allows only %3.")
                            .arg(requested[i], inQuotes(match.captured(1)), limited[i].section('=', 1))};
        }
        return {ReasonCode::Quota, Tr::tr("Waits for the namespace's quota %1. It needs %2, and others use %3.")
                                       .arg(inQuotes(match.captured(1)), match.captured(2), match.captured(3))};
    }
    if (message.contains("status unknown for quota"))
        return {ReasonCode::Quota, Tr::tr("Waits until Kubernetes has counted the namespace's quota.")};
    if (const QRegularExpressionMatch match = unstated.match(message); match.hasMatch())
        return {ReasonCode::StartFailed,
                Tr::tr("The namespace's quota %1 needs each job to say how much memory it takes. Give compute.memory.")
                    .arg(inQuotes(match.captured(1)))};
    return {ReasonCode::StartFailed,
            Tr::tr("Kubernetes refused it: %1").arg(sentenceOf(message.section("is forbidden: ", -1)))};
}

double numberIn(const QJsonValue& quantity)
{
    static const QRegularExpression form(R"(^([\d.]+(?:[eE][+-]?\d+)?)([numkKMGTPE]?)(i?)$)");
    const QRegularExpressionMatch match = form.match(quantity.toString());
    const QString prefix = match.captured(2).replace('K', 'k');
    const qsizetype power = prefix.isEmpty() ? 0 : QString("num kMGTPE").indexOf(prefix) - 3;
    return match.captured(1).toDouble() * std::pow(match.capturedLength(3) > 0 ? 1024 : 1000, power);
}

QList<ClusterNode> nodesFrom(const QJsonArray& nodes, const QJsonArray& pods, const QString& gpuLabel)
{
    QHash<QString, Resources> held;
    for (const QJsonValue pod : pods) {
        const QString node = pod["spec"]["nodeName"].toString();
        held[node] = held.value(node, Resources{0}) += requestsOf(pod);
    }
    QList<ClusterNode> found;
    for (const QJsonValue json : nodes) {
        const QJsonValue room = json["status"]["allocatable"];
        ClusterNode& node = found.emplace_back();
        Machine& machine = node.machine;
        machine.name = json["metadata"]["name"].toString();
        machine.total = {std::llround(numberIn(room["cpu"]) * 1000), std::llround(numberIn(room["memory"])),
                         static_cast<int>(std::min(numberIn(room[gpuResource]), 1024.0))};
        machine.reserved = held.value(machine.name, Resources{0});
        for (int index = 0; index < machine.total.gpus; ++index)
            machine.gpus << Gpu{.index = index,
                                .name = json["metadata"]["labels"][gpuLabel].toString("GPU"),
                                .inUse = index < machine.reserved.gpus};
        QStringList taints;
        for (const QJsonValue taint : json["spec"]["taints"].toArray())
            taints << taint["key"].toString()
                          + (taint["value"].isString() ? '=' + taint["value"].toString() : QString());

        const QJsonValue ready = entryOf(json["status"]["conditions"], "type", "Ready");
        if (ready["status"] != "True") {
            node.state = "not ready";
            node.reason = ready["message"].toString();
            continue;
        }
        node.state = json["spec"]["unschedulable"].toBool() ? "cordoned" : "ready";
        if (!taints.isEmpty())
            node.reason = Tr::tr("Tainted: %1").arg(taints.join(", "));
    }
    return found;
}

} // namespace ty::server::kube
