#include "app/server/engines/kubernetes/OwnClaim.h"

#include "app/server/engines/kubernetes/Manifests.h"
#include "models/core/Text.h"

#include <QDeadlineTimer>
#include <QJsonDocument>
#include <QRegularExpression>
#include <QScopeGuard>
#include <QThread>

namespace ty::server::kube {
namespace {

Result<QJsonObject> findClaim(const Kubectl& kubectl)
{
    return kubectl.get(kubectl.pathOf("persistentvolumeclaims") + '/' + ownClaimName);
}

bool isBound(const QJsonObject& claim)
{
    return claim["status"]["phase"] == "Bound";
}

/// The default class is mostly a block device, which only one node can write to. Empty if none is known to be better.
QString sharedStorageClass(const Kubectl& kubectl)
{
    static const QRegularExpression shared(
        R"(nfs|cephfs|\befs\.|filestore|file\.csi\.azure|azure-file|lustre|weka|juicefs)");
    for (const QJsonValue storageClass : kubectl.list("/apis/storage.k8s.io/v1/storageclasses").value_or({})) {
        if (storageClass["provisioner"].toString().contains(shared))
            return storageClass["metadata"]["name"].toString();
    }
    return {};
}

/// What Kubernetes has said against the claim with this uid. Empty while it is still at work.
QString whyUnbound(const Kubectl& kubectl, const QString& uid)
{
    static const QRegularExpression passing("DeadlineExceeded|Aborted|Unavailable|timed out");
    const QString path = kubectl.pathOf("events") + "?fieldSelector=involvedObject.uid%3D" + uid;
    for (const QJsonValue event : kubectl.list(path).value_or({})) {
        const QString message = event["message"].toString();
        if ((event["reason"] == "FailedBinding" || event["reason"] == "ProvisioningFailed")
            && !message.contains(passing))
            return message;
    }
    return {};
}

/// Deletes the claim if it is ours, and has not changed since it was seen unbound.
void discardUnbound(const Kubectl& kubectl, const QJsonObject& claim)
{
    const QJsonValue metadata = claim["metadata"];
    if (metadata["labels"][managerLabel] != "trainyard")
        return;
    const QJsonObject options{{"preconditions", QJsonObject{{"resourceVersion", metadata["resourceVersion"]}}}};
    kubectl.run({"delete", "--raw", kubectl.pathOf("persistentvolumeclaims") + '/' + ownClaimName, "--filename=-"},
                QJsonDocument(options).toJson());
}

/// A claim that is only slow counts as made, since pods wait for it. One that has failed is deleted.
Result<> awaitBinding(const Kubectl& kubectl, const ClusterAccess& access, const KubernetesOptions& options)
{
    // Most classes make a volume only once a pod needs it.
    const QString consumer = "trainyard-claim";
    ClusterAccess withClaim = access;
    withClaim.volume = ownClaimName;
    std::ignore = kubectl.create({helperOf(consumer, withClaim, options)});
    const auto removeConsumer = qScopeGuard([&] { kubectl.run({"delete", "job", consumer, "--wait=false"}); });
    for (const QDeadlineTimer timeout(15s); !timeout.hasExpired(); QThread::msleep(300)) {
        const Result<QJsonObject> claim = findClaim(kubectl);
        if (!claim)
            return Error{ErrorCode::Unreachable, claim.error().message};
        if (isBound(*claim))
            return {};
        if (const QString why = whyUnbound(kubectl, claim->value("metadata")["uid"].toString()); !why.isEmpty()) {
            discardUnbound(kubectl, *claim);
            return Error{ErrorCode::Conflict, Tr::tr("Kubernetes says: %1.").arg(why)};
        }
    }
    return {};
}

Result<> makeClaim(const Kubectl& kubectl, const ClusterAccess& access, const KubernetesOptions& options,
                   const QString& accessMode)
{
    // A failed claim may still be being deleted.
    for (const QDeadlineTimer timeout(10s); !timeout.hasExpired() && findClaim(kubectl);)
        QThread::msleep(300);
    TRY(kubectl.create({claimOf(access, accessMode)}));
    return awaitBinding(kubectl, access, options);
}

} // namespace

QStringList rightsToClaim()
{
    return {"create persistentvolumeclaims", "get persistentvolumeclaims", "delete persistentvolumeclaims"};
}

Result<> claimVolume(const Kubectl& kubectl, const ClusterStatus& cluster, const ClusterAccess& access,
                     const KubernetesOptions& options)
{
    const Result<QJsonObject> present = findClaim(kubectl);
    if (!present && present.error().code == ErrorCode::Forbidden)
        return Error{ErrorCode::Forbidden, Tr::tr("You may not: %1.").arg(rightsToClaim().join(", "))};
    if (!present && present.error().code != ErrorCode::NotFound)
        return Error{ErrorCode::Unreachable, present.error().message};
    if (present && !present->value("metadata").toObject().contains("deletionTimestamp"))
        return isBound(*present) ? Result<>() : awaitBinding(kubectl, access, options);

    ClusterAccess shared = access;
    if (shared.storageClass.isEmpty())
        shared.storageClass = sharedStorageClass(kubectl);
    Result<> made = makeClaim(kubectl, shared, options, "ReadWriteMany");
    if (!made && made.error().code == ErrorCode::Conflict && cluster.nodes.size() == 1 && !cluster.autoscales)
        return makeClaim(kubectl, access, options, "ReadWriteOnce");
    return made;
}

} // namespace ty::server::kube
