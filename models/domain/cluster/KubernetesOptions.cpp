#include "models/domain/cluster/KubernetesOptions.h"

#include "models/core/Text.h"

#include <QRegularExpression>

namespace ty {
namespace {

/// Also as a manifest has it: `{zone: west}`.
QStringList readNodeSelector(const FieldReader& in)
{
    if (in.node().kind != DocumentNode::Kind::Map)
        return in.words();
    return textsOf(in.children(),
                   [](const FieldReader& entry) { return entry.node().key + '=' + entry.text().trimmed(); });
}

/// Also as a manifest has them: `[{key: gpu, value: big, effect: NoSchedule}]`.
QStringList readTolerations(const FieldReader& in)
{
    if (in.node().isScalar())
        return in.words();
    return in.listOf<QString>([](const FieldReader& item) {
        if (item.node().kind != DocumentNode::Kind::Map)
            return item.text().trimmed();
        QMap<QString, QString> parts;
        for (const auto& [key, entry] : item.entries({"key", "operator", "value", "effect"}))
            parts[key] = entry.text().trimmed();
        return parts["key"] + (parts["value"].isEmpty() ? QString() : '=' + parts["value"])
               + (parts["effect"].isEmpty() ? QString() : ':' + parts["effect"]);
    });
}

} // namespace

KubernetesOptions KubernetesOptions::overlaidWith(const KubernetesOptions& other) const
{
    KubernetesOptions both = *this;
    for (const auto text : {&KubernetesOptions::priorityClass, &KubernetesOptions::queue,
                            &KubernetesOptions::pullSecret, &KubernetesOptions::runtimeClass})
        both.*text = (other.*text).isEmpty() ? both.*text : other.*text;
    for (const QString& pair : other.nodeSelector)
        both.nodeSelector.removeIf(
            [&pair](const QString& own) { return own.startsWith(pair.section('=', 0, 0) + '='); });
    both.nodeSelector << other.nodeSelector;
    both.tolerations << other.tolerations;
    both.tolerations.removeDuplicates();
    return both;
}

QString KubernetesOptions::brief() const
{
    QStringList parts;
    for (const auto& [wording, value] : {std::pair(Tr::tr("priority class %1"), priorityClass),
                                         {Tr::tr("queue %1"), queue},
                                         {Tr::tr("pull secret %1"), pullSecret},
                                         {Tr::tr("runtime class %1"), runtimeClass},
                                         {Tr::tr("nodes with %1"), nodeSelector.join(", ")},
                                         {Tr::tr("tolerates %1"), tolerations.join(", ")}}) {
        if (!value.isEmpty())
            parts << wording.arg(value);
    }
    return parts.join(" · ");
}

const QList<Key<KubernetesOptions>>& kubernetesKeys()
{
    static const QList<Key<KubernetesOptions>> keys{
        wordKey("priorityClass", &KubernetesOptions::priorityClass),
        wordKey("queue", &KubernetesOptions::queue),
        wordKey("pullSecret", &KubernetesOptions::pullSecret),
        memberKey("nodeSelector", &KubernetesOptions::nodeSelector, readNodeSelector, DocumentNode::list),
        memberKey("tolerations", &KubernetesOptions::tolerations, readTolerations, DocumentNode::list),
        wordKey("runtimeClass", &KubernetesOptions::runtimeClass)};
    return keys;
}

std::optional<QString> objectNameError(const QString& name)
{
    static const QRegularExpression form(R"(^([a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?)?\z)");
    if (name.contains(form))
        return std::nullopt;
    return Tr::tr("%1 is not a name that Kubernetes can have. Those are small letters, digits, “-” and “.”.")
        .arg(inQuotes(name));
}

QList<FieldError> checkKubernetesOptions(const KubernetesOptions& options)
{
    static const QRegularExpression selector(R"(^\w[\w./-]*=[\w.-]{0,63}\z)");
    static const QRegularExpression toleration(
        R"(^\w[\w./-]*(=[\w.-]{0,63})?(:(NoSchedule|PreferNoSchedule|NoExecute))?\z)");
    QList<FieldError> errors;
    for (const auto& [key, value] : {std::pair("kubernetes.priorityClass", options.priorityClass),
                                     {"kubernetes.queue", options.queue},
                                     {"kubernetes.pullSecret", options.pullSecret},
                                     {"kubernetes.runtimeClass", options.runtimeClass}}) {
        if (const std::optional<QString> error = objectNameError(value))
            errors << FieldError{key, *error};
    }
    if (options.priorityClass.startsWith("system-"))
        errors << FieldError{"kubernetes.priorityClass", Tr::tr("This class is for the cluster's own services.")};
    for (const QString& pair : options.nodeSelector) {
        if (!pair.contains(selector))
            errors << FieldError{"kubernetes.nodeSelector",
                                 Tr::tr("%1 is not a label with its value, such as zone=west.").arg(inQuotes(pair))};
    }
    for (const QString& taint : options.tolerations) {
        if (!taint.contains(toleration))
            errors << FieldError{"kubernetes.tolerations",
                                 Tr::tr("%1 is not a taint, such as team=vision:NoSchedule.").arg(inQuotes(taint))};
    }
    return errors;
}

} // namespace ty
