#pragma once

#include "models/domain/cluster/Cluster.h"
#include "models/domain/job/JobStatus.h"

#include <QJsonArray>
#include <QJsonObject>

// What Kubernetes' objects say, in plain words.
namespace ty::server::kube {

struct PodEvent {
    QString reason;
    QString message;
    bool isWarning = false;
    Time time;
    QString name;
};

PodEvent eventFrom(const QJsonObject& event);
/// The event's line in a job's history. Empty for the routine of Trainyard's own containers.
QString historyLineOf(const PodEvent& event);

enum class ContainerPhase { Waiting, Running, Ended };

/// A pod as it was last seen.
struct Pod {
    QJsonObject json;
    bool isGone = false;

    bool wasSeen() const { return !json.isEmpty(); }
    QString name() const { return json["metadata"]["name"].toString(); }
    QString node() const { return json["spec"]["nodeName"].toString(); }
    ContainerPhase phaseOf(const QString& container) const;
    /// Whether nothing runs in it any more, or its node no longer says.
    bool isOver() const;
    bool isLeaving() const { return isGone || json["metadata"]["deletionTimestamp"].isString(); }
    /// Whether the pod has ended because the server was away for too long.
    bool hasGivenUp() const;

    /// Why the scheduler has found no node. Held means that no job's end would help.
    std::optional<Reason> whyUnplaced() const;
    /// What keeps a container from starting, and whether waiting may help.
    struct Snag {
        Reason reason;
        bool isFinal = false;
    };
    std::optional<Snag> snag() const;
    /// What has ended it from outside, or killed its task's container. `events` are its own.
    std::optional<Reason> whyEnded(const QList<PodEvent>& events) const;
};

/// Why Kubernetes refuses to create an object. Quota means that a later try may work.
Reason whyRefused(const QString& message);

/// `500m` is 0.5, and `1Ki` is 1024.
double numberIn(const QJsonValue& quantity);
/// With what the pods hold of each.
QList<ClusterNode> nodesFrom(const QJsonArray& nodes, const QJsonArray& pods, const QString& gpuLabel);

} // namespace ty::server::kube
