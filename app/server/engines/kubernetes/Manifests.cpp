#include "app/server/engines/kubernetes/Manifests.h"

#include "app/common/protocol/Pod.h"
#include "app/common/protocol/RunFolder.h"
#include "app/server/host/Secret.h"
#include "models/core/Text.h"
#include "models/wire/DocumentText.h"

#include <QCryptographicHash>
#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>

namespace ty::server::kube {
namespace {

QJsonArray listOf(const QJsonValue& only)
{
    return QJsonArray() << only;
}

QJsonObject wrapped(const QString& key, const QJsonValue& value)
{
    return {{key, value}};
}

/// Without the members that are empty.
QJsonObject given(QJsonObject object)
{
    for (const QString& key : object.keys()) {
        if (const QJsonValue value = object.value(key); value == "" || value == QJsonArray() || value == QJsonObject())
            object.remove(key);
    }
    return object;
}

QString quantityOf(qint64 bytes)
{
    if (bytes <= 0)
        return QString();
    if (bytes % GiB == 0)
        return QString("%1Gi").arg(bytes / GiB);
    return QString("%1Mi").arg((bytes + MiB - 1) / MiB);
}

QJsonObject labelsOf(const Job& job, const QString& task = {})
{
    return given({{managerLabel, "trainyard"},
                  {"trainyard/job", job.id},
                  {launchLabel, job.current().schedulerId},
                  {taskLabel, task}});
}

QJsonObject objectOf(const Job& job, const QString& kind, const QString& suffix, const QString& serviceUid,
                     const QJsonObject& labels)
{
    const QString launch = job.current().schedulerId;
    const QJsonObject owner{{"apiVersion", "v1"}, {"kind", "Service"}, {"name", launch}, {"uid", serviceUid}};
    return {{"apiVersion", kind == "Job" ? "batch/v1" : "v1"},
            {"kind", kind},
            {"metadata", given({{"name", suffix.isEmpty() ? launch : launch + '-' + suffix},
                                {"labels", labels},
                                {"annotations", wrapped("trainyard/name", job.spec.name)},
                                {"ownerReferences", serviceUid.isEmpty() ? QJsonArray() : listOf(owner)}})}};
}

QJsonObject secretOf(const Job& job, const QString& suffix, const QString& serviceUid, const QString& type,
                     const QJsonObject& texts)
{
    QJsonObject secret = objectOf(job, "Secret", suffix, serviceUid, labelsOf(job));
    secret["type"] = type;
    secret["immutable"] = true;
    secret["stringData"] = texts;
    return secret;
}

/// The first part of an image's name is a registry only if it looks like a host.
QString pullConfigOf(const QString& image, const run::Login& login)
{
    const QString first = image.section('/', 0, 0);
    const bool namesHost = image.contains('/') && (first.contains('.') || first.contains(':') || first == "localhost");
    const QJsonObject config =
        wrapped("auths", wrapped(namesHost && first != "docker.io" ? first : "https://index.docker.io/v1/",
                                 wrapped("auth", fromUtf8(login.basic))));
    return QString::fromUtf8(QJsonDocument(config).toJson(QJsonDocument::Compact));
}

/// A pod's volumes, and where its containers have them.
class Mounts {
public:
    void add(const QJsonObject& source, const QString& path, bool isReadOnly = false, const QString& part = {})
    {
        // The kubelet hangs on a pod that has one claim twice.
        const bool isOwn = source.contains("emptyDir");
        const qsizetype place = isOwn || !m_sources.contains(source) ? m_sources.size() : m_sources.indexOf(source);
        if (place == m_sources.size())
            m_sources << source;
        isReadOnly &= m_mounts.value(path)["readOnly"].toBool(true);
        m_mounts[path] = given({{"name", QString("volume-%1").arg(place)},
                                {"mountPath", path},
                                {"readOnly", isReadOnly},
                                {"subPath", part}});
    }

    void add(const DataSource& source, bool isReadOnly)
    {
        const QString host = source.url.section('/', 2, 2);
        const QString part = source.volumePath().section('/', 4);
        const bool isClaim = source.kind == DataKind::Pvc;
        const QJsonObject volume =
            isClaim ? claim(host) : wrapped("nfs", QJsonObject{{"server", host}, {"path", '/' + part}});
        add(volume, isClaim ? source.volumePath().section('/', 0, 3) : source.volumePath(), isReadOnly);
        if (isReadOnly && isAbsolute(source.mountAt))
            add(volume, source.mountAt, true, isClaim ? part : QString());
    }

    /// Wherever the claim is mounted, covers its `jobs`, and puts only the given ones of those folders there.
    void showOnlyJobs(const QString& claimName, const QStringList& ids)
    {
        const QString volume = QString("volume-%1").arg(m_sources.indexOf(claim(claimName)));
        const QMap<QString, QJsonObject> present = m_mounts;
        for (const auto& [path, mount] : present.asKeyValueRange()) {
            const QStringList part = mount["subPath"].toString().split('/', Qt::SkipEmptyParts);
            if (mount["name"] != volume || (!part.isEmpty() && (part[0] != "jobs" || ids.contains(part.value(1)))))
                continue;
            const QString jobs = part.isEmpty() ? path + "/jobs" : path;
            add(scratch(), jobs);
            for (const QString& id : part.size() <= 1 ? ids : QStringList())
                add(claim(claimName), jobs + '/' + id, mount["readOnly"].toBool(), "jobs/" + id);
        }
    }

    static QJsonObject claim(const QString& name)
    {
        return wrapped("persistentVolumeClaim", wrapped("claimName", name));
    }
    static QJsonObject scratch(const QJsonObject& settings = {}) { return wrapped("emptyDir", settings); }

    QJsonArray volumes() const
    {
        QJsonArray volumes;
        for (QJsonObject volume : m_sources) {
            const QString name = QString("volume-%1").arg(volumes.size());
            // For `fsGroup` the kubelet changes the group and the modes of a whole claim, unless that itself is
            // read-only.
            const auto isWritten = [&name](const QJsonObject& mount) {
                return mount["name"] == name && !mount["readOnly"].toBool();
            };
            if (const QString kind = volume.keys().first();
                (kind == "persistentVolumeClaim" || kind == "nfs") && std::ranges::none_of(m_mounts, isWritten)) {
                QJsonObject settings = volume[kind].toObject();
                settings["readOnly"] = true;
                volume[kind] = settings;
            }
            volume["name"] = name;
            volumes << volume;
        }
        return volumes;
    }

    QJsonArray mounts(const QStringList& only = {}) const
    {
        QJsonArray mounts;
        for (const auto& [path, mount] : m_mounts.asKeyValueRange()) {
            if (only.isEmpty() || only.contains(path))
                mounts << mount;
        }
        return mounts;
    }

private:
    QList<QJsonObject> m_sources;
    QMap<QString, QJsonObject> m_mounts;
};

Mounts baseMounts(const ClusterAccess& access)
{
    Mounts mounts;
    mounts.add(Mounts::scratch(), "/trainyard");
    mounts.add(access.volume.isEmpty() ? Mounts::scratch() : Mounts::claim(access.volume),
               access.workFolderOrDefault());
    return mounts;
}

QJsonObject containerOf(const QString& name, const QString& image, const QStringList& command, const QJsonArray& mounts,
                        const ClusterAccess& access)
{
    QJsonObject security{{"allowPrivilegeEscalation", false}};
    if (access.runAsUser.value_or(0) > 0)
        security["capabilities"] = wrapped("drop", listOf("ALL"));
    const QJsonObject requests{{"cpu", "10m"}, {"memory", "32Mi"}};
    const QJsonObject limits{{"cpu", "500m"}, {"memory", "256Mi"}};
    const QJsonObject noGpus{{"name", "NVIDIA_VISIBLE_DEVICES"}, {"value", "void"}};
    const QJsonObject resources{{"requests", requests}, {"limits", limits}};
    return {{"name", name},
            {"image", image},
            {"imagePullPolicy", "IfNotPresent"},
            {"command", QJsonArray::fromStringList(command)},
            // CUDA's images ask NVIDIA's runtime for all of the node's GPUs.
            {"env", listOf(noGpus)},
            {"resources", resources},
            {"securityContext", security},
            {"volumeMounts", mounts}};
}

/// A fraction of a CPU may burst to a whole one. Held to less, even Python's start would take seconds.
QJsonObject resourcesOf(const Compute& compute)
{
    const Resources wanted = compute.resources.value_or(Resources{});
    QJsonObject requests = given({{"cpu", QString("%1m").arg(wanted.milliCpus)},
                                  {"memory", quantityOf(wanted.memory)},
                                  {gpuResource, wanted.gpus > 0 ? QString::number(wanted.gpus) : QString()}});
    QJsonObject limits = requests;
    limits["cpu"] = QString::number((wanted.milliCpus + 999) / 1000);
    requests["ephemeral-storage"] = quantityOf(compute.storage);
    return {{"requests", given(requests)}, {"limits", limits}};
}

QJsonObject affinityOf(const PodLaunch& launch, const Compute& compute)
{
    const auto among = [](const QString& key, const QStringList& values) {
        return listOf(QJsonObject{{"key", key}, {"operator", "In"}, {"values", QJsonArray::fromStringList(values)}});
    };
    QJsonObject term;
    if (!compute.gpuType.isEmpty() && compute.resources.value_or(Resources{}).gpus > 0) {
        QStringList names = launch.gpuNames;
        names.removeIf([&compute](const QString& name) { return !Gpu{.name = name}.isOfType(compute.gpuType); });
        if (const QString typed = QString(compute.gpuType).replace(' ', '-'); names.isEmpty())
            names << typed << typed.toLower();
        names.removeDuplicates();
        term["matchExpressions"] =
            among(launch.access.gpuLabel.isEmpty() ? defaultGpuLabel : launch.access.gpuLabel, names);
    }
    QJsonArray terms = compute.nodeNames.isEmpty() && !term.isEmpty() ? listOf(term) : QJsonArray();
    for (const QString& node : compute.nodeNames) { // A field takes only one value.
        term["matchFields"] = among("metadata.name", {node});
        terms << term;
    }
    if (terms.isEmpty())
        return {};
    return wrapped("nodeAffinity",
                   wrapped("requiredDuringSchedulingIgnoredDuringExecution", wrapped("nodeSelectorTerms", terms)));
}

/// What every pod of ours has. None gets the namespace's token, or anything of the node's.
QJsonObject podOf(const ClusterAccess& access, const KubernetesOptions& options, const QStringList& pullSecrets)
{
    const QString cpu = QSysInfo::buildCpuArchitecture(); // Most images are for one kind of processor only.
    QJsonObject selector{{"kubernetes.io/os", "linux"}, {"kubernetes.io/arch", cpu == "x86_64" ? "amd64" : cpu}};
    for (const QString& pair : options.nodeSelector)
        selector[pair.section('=', 0, 0)] = pair.section('=', 1);
    QJsonArray tolerations;
    for (const QString& taint : options.tolerations) {
        const QString pair = taint.section(':', 0, 0);
        tolerations << given({{"key", pair.section('=', 0, 0)},
                              {"operator", pair.contains('=') ? "Equal" : "Exists"},
                              {"value", pair.section('=', 1)},
                              {"effect", taint.section(':', 1)}});
    }
    QJsonArray secrets;
    for (const QString& name : pullSecrets + QStringList(options.pullSecret)) {
        if (!name.isEmpty())
            secrets << wrapped("name", name);
    }
    QJsonObject security = wrapped("seccompProfile", wrapped("type", "RuntimeDefault"));
    if (access.runAsUser) {
        security["runAsUser"] = security["runAsGroup"] = security["fsGroup"] = *access.runAsUser;
        security["fsGroupChangePolicy"] = "OnRootMismatch";
        security["runAsNonRoot"] = *access.runAsUser > 0;
    }
    return given({{"restartPolicy", "Never"},
                  {"automountServiceAccountToken", false},
                  {"enableServiceLinks", false},
                  {"securityContext", security},
                  {"nodeSelector", selector},
                  {"tolerations", tolerations},
                  {"imagePullSecrets", secrets}});
}

QJsonObject taskPodOf(const PodLaunch& launch, const PlannedTask& task)
{
    const JobSpec& spec = launch.job.spec;
    const Environment environment = spec.environment.value_or(Environment{});
    const QString name = launch.job.current().schedulerId;

    Mounts mounts = baseMounts(launch.access);
    mounts.add(wrapped("secret", wrapped("secretName", name + "-secrets")), run::pod::secretsFolder, true);
    // Without a size it is bounded only by the pod's memory, where a container's own would have 64 MB.
    mounts.add(Mounts::scratch(given({{"medium", "Memory"}, {"sizeLimit", quantityOf(task.compute.sharedMemory)}})),
               "/dev/shm");
    for (const DataSource& source : spec.dataSources()) {
        if (source.isVolume())
            mounts.add(source, true);
    }
    for (const Output& output : spec.outputs) {
        if (output.to && output.to->isVolume())
            mounts.add(*output.to, false);
    }
    if (const QString claim = launch.access.volume; !claim.isEmpty()) {
        mounts.showOnlyJobs(claim, QStringList(launch.job.id) + launch.readJobs);
        // What a job downloads may have needed its owner's credentials.
        const QByteArray owner =
            QCryptographicHash::hash(launch.job.owner.toUtf8(), QCryptographicHash::Sha256).toHex();
        mounts.add(Mounts::claim(claim), launch.access.workFolderOrDefault() + "/cache", false,
                   "jobs/.cache-" + owner.left(16));
    }

    const QString awaitRunner =
        QString("n=0; until [ -e %1 ]; do n=$((n + 1)); [ $n -le 6000 ] || exit %2; sleep 0.1 || sleep 1; done")
            .arg(run::pod::runner)
            .arg(run::pod::gaveUp);
    const QString pullPolicy = keyOf(environment.pullPolicy.value_or(PullPolicy::IfNotPresent));
    const bool hasHelper = !launch.access.helperImage.isEmpty();
    QJsonObject initContainerSpec =
        containerOf(initContainer, hasHelper ? launch.access.helperImage : environment.image,
                    {"sh", "-c", "trap 'exit 143' TERM; " + awaitRunner}, mounts.mounts({"/trainyard"}), launch.access);
    QJsonObject work =
        containerOf(taskContainer, environment.image, {run::pod::runner, "pod"}, mounts.mounts(), launch.access);
    QJsonObject sidecar =
        containerOf(sidecarContainer, environment.image, {run::pod::runner, "keep"}, mounts.mounts(), launch.access);
    work["imagePullPolicy"] = sidecar["imagePullPolicy"] = pullPolicy;
    if (!hasHelper)
        initContainerSpec["imagePullPolicy"] = pullPolicy;
    work["resources"] = resourcesOf(task.compute);

    KubernetesOptions options = spec.kubernetesOptions();
    if (task.resources().gpus > 0) {
        work.remove("env");
        if (options.runtimeClass.isEmpty())
            options.runtimeClass = launch.gpuRuntimeClass;
        options.tolerations << gpuResource + QString(":NoSchedule");
    }
    QJsonObject pod = podOf(launch.access, options, {environment.credential.isEmpty() ? QString() : name + "-pull"});
    pod["hostname"] = task.name();
    pod["subdomain"] = name;
    pod["initContainers"] = listOf(initContainerSpec);
    pod["containers"] = QJsonArray{work, sidecar};
    pod["volumes"] = mounts.volumes();
    pod["affinity"] = affinityOf(launch, task.compute);
    pod["priorityClassName"] = options.priorityClass;
    pod["runtimeClassName"] = options.runtimeClass;
    // The task has its grace, and the sidecar some more for the log.
    pod["terminationGracePeriodSeconds"] = static_cast<qint64>((spec.stopGrace.value_or(defaultStopGrace) + 30s) / 1s);
    return given(pod);
}

/// A Job for each task, so that Kubernetes never ends or repeats one for another's sake.
QJsonObject taskJobOf(const PodLaunch& launch, const PlannedTask& task, const QString& serviceUid)
{
    const QString queue = launch.job.spec.kubernetesOptions().queue;
    const QJsonObject podLabels = labelsOf(launch.job, task.name());
    QJsonObject labels = podLabels;
    labels["kueue.x-k8s.io/queue-name"] = queue;
    const QJsonObject annotations{{"kubectl.kubernetes.io/default-container", taskContainer},
                                  {"cluster-autoscaler.kubernetes.io/safe-to-evict", "false"},
                                  {"karpenter.sh/do-not-disrupt", "true"},
                                  {"sidecar.istio.io/inject", "false"}};
    QJsonObject job = objectOf(launch.job, "Job", task.name(), serviceUid, given(labels));
    job["spec"] = QJsonObject{
        {"backoffLimit", 0},
        {"template", QJsonObject{{"metadata", QJsonObject{{"labels", podLabels}, {"annotations", annotations}}},
                                 {"spec", taskPodOf(launch, task)}}}};
    return job;
}

} // namespace

QString newLaunchName(const QString& jobName)
{
    static const QRegularExpression accents("\\p{M}");
    static const QRegularExpression others("[^a-z0-9]+");
    const QString plain = jobName.normalized(QString::NormalizationForm_KD).remove(accents).toLower();
    const QStringList words = plain.split(others, Qt::SkipEmptyParts).join('-').left(24).split('-', Qt::SkipEmptyParts);
    return namePrefix + (words + QStringList(QString::fromLatin1(newSecret().left(8)))).join('-');
}

QString hostOf(const QString& launch, const QString& task)
{
    return task + '.' + launch;
}

QJsonObject serviceOf(const PodLaunch& launch)
{
    QJsonObject service = objectOf(launch.job, "Service", {}, {}, labelsOf(launch.job));
    service["spec"] = QJsonObject{{"clusterIP", "None"},
                                  {"publishNotReadyAddresses", true},
                                  {"selector", wrapped(launchLabel, launch.job.current().schedulerId)}};
    return service;
}

QList<QJsonObject> ownedObjectsOf(const PodLaunch& launch, const QString& serviceUid)
{
    const Environment environment = launch.job.spec.environment.value_or(Environment{});
    QList objects{secretOf(launch.job, "secrets", serviceUid, "Opaque",
                           {{"task", fromUtf8(run::serialize(launch.secrets))}, {"team", launch.teamKey}})};
    if (!environment.credential.isEmpty()) {
        auto logins = launch.secrets.logins;
        objects << secretOf(launch.job, "pull", serviceUid, "kubernetes.io/dockerconfigjson",
                            wrapped(".dockerconfigjson",
                                    pullConfigOf(environment.image, logins[environment.credential.toStdString()])));
    }
    for (const PlannedTask& task : launch.job.spec.tasks())
        objects << taskJobOf(launch, task, serviceUid);
    return objects;
}

QString manifestsOf(const PodLaunch& launch)
{
    constexpr qsizetype mostShown = 10;
    // To Kubernetes the value of a label or an annotation is always text.
    static const QRegularExpression bareLabel(R"(^( +\S+/\S+: )(true|false|[\d.]+)$)",
                                              QRegularExpression::MultilineOption);
    const QList<QJsonObject> objects = QList{serviceOf(launch)} + ownedObjectsOf(launch, "SERVICE-UID");
    QStringList documents;
    for (QJsonObject object : objects.mid(0, mostShown)) {
        QJsonObject texts = object.take("stringData").toObject();
        for (QJsonValueRef text : texts)
            text = secretMask;
        object["stringData"] = texts;
        if (const Result<DocumentNode> document = parseDocument(QJsonDocument(given(object)).toJson()))
            documents << QString::fromUtf8(toYaml(*document)).trimmed().replace(bareLabel, R"(\1"\2")");
    }
    if (objects.size() > mostShown)
        documents << Tr::tr("# And %1 more Jobs like these.").arg(objects.size() - mostShown);
    return documents.join("\n---\n") + '\n';
}

QJsonObject claimOf(const ClusterAccess& access, const QString& accessMode)
{
    const QString size = quantityOf(access.volumeSize > 0 ? access.volumeSize : defaultVolumeSize);
    const QJsonObject labels = wrapped(managerLabel, "trainyard");
    return {{"apiVersion", "v1"},
            {"kind", "PersistentVolumeClaim"},
            {"metadata", QJsonObject{{"name", ownClaimName}, {"labels", labels}}},
            {"spec", given({{"accessModes", listOf(accessMode)},
                            {"storageClassName", access.storageClass},
                            {"resources", wrapped("requests", wrapped("storage", size))}})}};
}

QJsonObject helperOf(const QString& name, const ClusterAccess& access, const KubernetesOptions& options)
{
    const QString idle = QString("trap exit TERM; n=0; while [ $n -lt 90 ]; do sleep 1; n=$((n + 1)); if [ -e %1 ]; "
                                 "then rm %1; n=0; fi; done")
                             .arg(helperUseMark);
    const Mounts mounts = baseMounts(access);
    QJsonObject pod = podOf(access, options, {});
    pod["containers"] =
        listOf(containerOf(sidecarContainer, access.helperImage.isEmpty() ? defaultHelperImage : access.helperImage,
                           {"sh", "-c", idle}, mounts.mounts(), access));
    pod["volumes"] = mounts.volumes();
    const QJsonObject labels = wrapped(managerLabel, "trainyard");
    return {{"apiVersion", "batch/v1"},
            {"kind", "Job"},
            {"metadata", QJsonObject{{"name", name}, {"labels", labels}}},
            {"spec", QJsonObject{{"backoffLimit", 0},
                                 {"ttlSecondsAfterFinished", 0},
                                 {"template", QJsonObject{{"metadata", wrapped("labels", labels)}, {"spec", pod}}}}}};
}

} // namespace ty::server::kube
