#pragma once

#include "models/document/KeyTable.h"

#include <QMap>

namespace ty {

/// What a job or a cluster says to Kubernetes, beside the resources. Empty members were not given.
struct KubernetesOptions {
    QString priorityClass;
    QString queue;            ///< Of Kueue.
    QString pullSecret;       ///< One that is in the namespace already.
    QStringList nodeSelector; ///< Each as `label=value`.
    QStringList tolerations;  ///< Each as `key`, `key=value`, or either with `:Effect`.
    QString runtimeClass;     ///< If empty, a task with GPUs gets `nvidia` where the cluster has that.

    /// `other` wins, but the tolerations of both count.
    KubernetesOptions overlaidWith(const KubernetesOptions& other) const;
    /// "queue vision · zone=west"
    QString brief() const;

    bool operator==(const KubernetesOptions&) const = default;
};

const QList<Key<KubernetesOptions>>& kubernetesKeys();

/// At the fields below `kubernetes`.
QList<FieldError> checkKubernetesOptions(const KubernetesOptions& options);
/// Why Kubernetes has no object of this name. An empty one passes.
std::optional<QString> objectNameError(const QString& name);

} // namespace ty
