#include "models/domain/ItemFacts.h"

#include "models/domain/CommandLine.h"
#include "models/domain/JobFields.h"
#include "models/domain/Text.h"
#include <cmath>

namespace ty {
namespace {

QString joined(QStringList parts, const QString& separator = " · ")
{
    parts.removeAll(QString());
    return parts.join(separator);
}

QString describe(const DeclaredParameter& parameter)
{
    const auto word = [](bool applies, const QString& text) { return applies ? text : QString(); };
    const QString traits =
        joined({word(parameter.type != ParameterType::Choice, keyOf(parameter.type)), parameter.rangeText(),
                word(parameter.required, Tr::tr("required")), word(!parameter.editable, Tr::tr("fixed")),
                word(parameter.sensitive, Tr::tr("sensitive"))},
               ", ");
    return parameter.defaultValue.isEmpty() ? traits : parameter.defaultValue + " (" + traits + ')';
}

template <class Items, class Describe>
QString lines(const Items& items, Describe describe)
{
    QStringList texts;
    for (const auto& item : items)
        texts << describe(item);
    return texts.join('\n');
}

QList<Fact> templateFacts(const LibraryItem& item)
{
    const JobSpec& spec = item.spec;
    const auto named = [](const char* key) { return jobField(key).label; };
    const Compute compute = spec.compute.value_or(Compute{});
    QList<Fact> facts{
        {Tr::tr("Runs"), spec.hasEntryPoint() ? commandLineOf(spec) : QString(), true},
        {Tr::tr("Code"), spec.code + spec.workdir, true},
        {named("framework"), spec.framework ? label(*spec.framework) : QString()},
        {named("environment"), spec.environment ? spec.environment->label() : QString()},
        {Tr::tr("Needs"), item.form.packages.join(", ")},
        {named("compute"), compute.resources ? describeCompute(compute) : compute.name},
        {named("baseModel"), spec.baseModel},
        {named("link"), spec.links().join('\n'), true},
        {named("env"), lines(spec.env, [](const Variable& variable) { return variable.name; }), true},
        {named("timeLimit"), spec.timeLimit ? formatDuration(*spec.timeLimit) : QString()},
        {Tr::tr("Offers"),
         lines(item.form.models, [](const ModelOffer& m) { return m.title.isEmpty() ? m.name : m.title; })},
        {Tr::tr("Inputs"),
         lines(item.form.inputs,
               [](const DeclaredInput& i) { return joined({i.name, formatsText(i.formats)}, ": "); })},
        {named("data"), lines(spec.dataSources(), [](const DataSource& source) { return source.name; })},
        {Tr::tr("Outputs"),
         lines(spec.outputs, [](const Output& o) { return joined({o.name, o.description}, ": "); })}};
    for (const DeclaredParameter& parameter : item.form.parameters)
        facts << Fact{parameter.name, describe(parameter)};
    return facts;
}

QList<Fact> locationFacts(const Locations& locations)
{
    QList<Fact> facts;
    for (const auto& [cluster, path] : locations.asKeyValueRange())
        facts << Fact{Tr::tr("On %1").arg(cluster), path, true};
    return facts;
}

QList<Fact> slurmFacts(const LibraryItem& item)
{
    const SlurmOptions options = item.spec.slurmOptions();
    return {{item.kind == LibraryKind::Cluster ? Tr::tr("Defaults") : Tr::tr("Slurm"), options.brief()},
            {Tr::tr("Set-up lines"), options.setup, true}};
}

QList<Fact> kubernetesFacts(const LibraryItem& item)
{
    const ClusterAccess& access = item.access;
    return {{Tr::tr("Context"), access.context, true},
            {Tr::tr("Namespace"), access.space, true},
            {Tr::tr("kubeconfig"), access.kubeconfig, true},
            {Tr::tr("Volume"), access.volume.isEmpty()
                                   ? Tr::tr("None, so a job's files go with its pod")
                                   : Tr::tr("%1, at %2").arg(access.volume, access.workFolderOrDefault())},
            {Tr::tr("Helper image"), access.helperImage, true},
            {Tr::tr("Runs as"), access.runAsUser ? Tr::tr("User %1").arg(*access.runAsUser) : QString()},
            {Tr::tr("Defaults"), item.spec.kubernetesOptions().brief()}};
}

QString describe(const Partition& partition)
{
    const QString traits =
        joined({partition.isDefault ? Tr::tr("default") : QString(),
                partition.maxTime ? Tr::tr("up to %1").arg(exactDuration(*partition.maxTime)) : QString(),
                partition.isUp ? QString() : Tr::tr("down")},
               ", ");
    return traits.isEmpty() ? partition.name : partition.name + " (" + traits + ')';
}

/// Only its scheduler knows when a job starts, so this says no more than what is free.
Fit fitOnCluster(const JobSpec& part, const SlurmOptions& options, const ClusterStatus& cluster)
{
    const Compute compute = part.compute.value_or(Compute{});
    if (const QList<FieldError> faults = cluster.neverFits(compute, options); !faults.isEmpty())
        return {Fit::Never, Tr::tr("Can never fit"), faults.first().message};
    if (cluster.state != ClusterState::Ready)
        return {Fit::Unknown, label(cluster.state), cluster.message};
    if (cluster.nodes.isEmpty() || cluster.autoscales)
        return {Fit::Unknown, Tr::tr("May fit"), Tr::tr("Only the cluster knows whether a node has room.")};
    if (part.isDistributed())
        return {Fit::Unknown, Tr::tr("Fits a node"), Tr::tr("The tasks start when there is room for all.")};
    const bool isFree = std::ranges::any_of(cluster.nodesFor(options, compute.nodeNames), [&](const ClusterNode& node) {
        return node.takesJobs() && !node.machine.shortfall(part.resources(), compute.gpuType);
    });
    return isFree ? Fit{Fit::StartsNow, Tr::tr("Free now"),
                        Tr::tr("A node has room. The cluster decides which job gets it.")}
                  : Fit{Fit::Waits, Tr::tr("Waits"), Tr::tr("No node has this much free right now.")};
}

QList<Fact> environmentFacts(const LibraryItem& item)
{
    const Environment environment = item.spec.environment.value_or(Environment{});
    return {{Tr::tr("Kind"), keyOf(environment.kind.value_or(EnvironmentKind::Host))},
            {Tr::tr("Folder"), environment.path, true},
            {Tr::tr("Image"), environment.image, true},
            {Tr::tr("Pull policy"),
             item.spec.isInContainer() ? keyOf(environment.pullPolicy.value_or(PullPolicy::IfNotPresent)) : QString()},
            {Tr::tr("Credential"), environment.credential},
            {Tr::tr("Runtime"), environment.runtime ? keyOf(*environment.runtime) : QString()},
            {Tr::tr("Software"), softwareOf(item).replace(" · ", "\n")}};
}

QList<Fact> dataFacts(const DataSource& source)
{
    return {{Tr::tr("Kind"), label(source.kind)},
            {Tr::tr("Place"), source.location(), true},
            {Tr::tr("Revision"), source.ref, true},
            {Tr::tr("Endpoint"), joined({source.endpoint, source.region}), true},
            {Tr::tr("Checksum"), source.checksum, true},
            {Tr::tr("Credential"), source.credential},
            {Tr::tr("Format"), source.format},
            {Tr::tr("Appears at"), source.mountAt, true},
            {Tr::tr("Variable"), source.variable(), true}};
}

} // namespace

QString softwareOf(const LibraryItem& item)
{
    QStringList parts = item.software;
    if (parts.size() > 1 && parts.first().startsWith("Python"))
        parts << parts.takeFirst();
    if (item.spec.framework || !item.version.isEmpty())
        parts.prepend(joined({item.spec.framework ? label(*item.spec.framework) : QString(), item.version}, " "));
    return joined(parts);
}

QString briefOf(const LibraryItem& item)
{
    const Environment environment = item.spec.environment.value_or(Environment{});
    const DataSource source = item.spec.dataSources().value(0);
    switch (item.kind) {
    case LibraryKind::Environment:
        return joined({keyOf(environment.kind.value_or(EnvironmentKind::Host)), environment.image + environment.path});
    case LibraryKind::Compute:
        return describeCompute(item.spec.compute.value_or(Compute{}));
    case LibraryKind::Data:
        return joined({source.format, source.location()});
    case LibraryKind::Credential:
        return joined(
            {std::array{Tr::tr("Token"), Tr::tr("Password"), Tr::tr("Access key"), Tr::tr("Service account")}.at(
                 static_cast<size_t>(item.credential.type.value_or(CredentialType::Token))),
             item.credential.username});
    case LibraryKind::Cluster:
        if (item.access.isKubernetes())
            return Tr::tr("Kubernetes, namespace %1").arg(item.access.space);
        return !item.access.isSlurm()      ? item.location
               : item.access.ssh.isEmpty() ? Tr::tr("Slurm, on the server's computer")
                                           : Tr::tr("Slurm, by ssh to %1").arg(item.access.ssh);
    default:
        return item.form.formats().isEmpty() ? QString() : Tr::tr("Reads %1").arg(formatsText(item.form.formats()));
    }
}

QList<Fact> itemFacts(const LibraryItem& item)
{
    QList<Fact> facts{{Tr::tr("Name"), item.name, true}, {Tr::tr("Description"), item.description}};
    if (isScoped(item.kind))
        facts << Fact{Tr::tr("Belongs to"), item.builtIn             ? Tr::tr("Trainyard, for all projects")
                                            : item.project.isEmpty() ? Tr::tr("All projects")
                                                                     : item.project};
    if (item.kind == LibraryKind::Template)
        facts << templateFacts(item);
    else if (item.kind == LibraryKind::Environment)
        facts << environmentFacts(item) << locationFacts(item.spec.environment.value_or(Environment{}).locations);
    else if (item.kind == LibraryKind::Compute)
        facts << Fact{Tr::tr("Asks for"), briefOf(item).replace(" · ", "\n")}
              << Fact{Tr::tr("Cluster"), item.spec.cluster} << slurmFacts(item);
    else if (item.access.isKubernetes())
        facts << kubernetesFacts(item);
    else if (item.access.isSlurm())
        facts << Fact{Tr::tr("Scheduler"), briefOf(item)}
              << Fact{Tr::tr("Work folder"), item.access.workFolderOrDefault(), true}
              << Fact{Tr::tr("Asked every"), exactDuration(item.access.pollInterval.value_or(defaultPollInterval))}
              << slurmFacts(item);
    else if (item.kind == LibraryKind::Data)
        facts << dataFacts(item.spec.dataSources().value(0))
              << locationFacts(item.spec.dataSources().value(0).locations);
    else if (item.kind == LibraryKind::Credential)
        facts << Fact{Tr::tr("Type"), briefOf(item)} << Fact{Tr::tr("Secret"), secretMask, true};
    facts << Fact{Tr::tr("Location"), item.location};
    facts << Fact{Tr::tr("Owner"), item.credential.shared && !item.owner.isEmpty()
                                       ? Tr::tr("%1, who shares it").arg(item.owner)
                                       : item.owner};
    facts.removeIf([](const Fact& fact) { return fact.value.isEmpty(); });
    return facts;
}

QList<Fact> clusterFacts(const ClusterStatus& status)
{
    const bool isReady = status.state == ClusterState::Ready;
    const QString runtime =
        status.containerRuntime.isEmpty() ? Tr::tr("No Apptainer or podman") : status.containerRuntime;
    QList<Fact> facts{
        {Tr::tr("State"), joined({label(status.state), isReady ? QString() : status.message}, ". ")},
        {Tr::tr("Last reached"),
         status.seenAt && !isReady ? toLocal(*status.seenAt).toString("yyyy-MM-dd HH:mm") : QString()},
        {Tr::tr("Account"), status.isOperator ? Tr::tr("%1, an operator").arg(status.account) : status.account},
        {Tr::tr("Slurm"), status.slurmVersion},
        {Tr::tr("Kubernetes"), status.kubernetesVersion},
        {Tr::tr("Containers"), status.slurmVersion.isEmpty() ? QString() : runtime},
        {Tr::tr("Size"), status.inventory()},
        {Tr::tr("Partitions"), lines(status.partitions, [](const Partition& one) { return describe(one); })}};
    facts.removeIf([](const Fact& fact) { return fact.value.isEmpty(); });
    return facts;
}

QStringList nodeShares(const Machine& node)
{
    const auto share = [](double used, double total, const QString& unit = {}) {
        const auto rounded = [](double value) { return QString::number(std::round(value * 10) / 10); };
        return total > 0 ? joined({Tr::tr("%1 of %2").arg(rounded(used), rounded(total)), unit}, " ") : "–";
    };
    QStringList types;
    for (const Gpu& gpu : node.gpus)
        types << gpu.shortName();
    types.removeDuplicates();
    return {
        share(node.reserved.gpus, node.total.gpus, types.join(", ")), share(node.reserved.cpus(), node.total.cpus()),
        share(static_cast<double>(node.reserved.memory) / GiB, static_cast<double>(node.total.memory) / GiB, "GiB")};
}

NodeReport reportOf(const ClusterNode& node)
{
    return {.machine = node.machine,
            .state = node.state,
            .reason = node.reason,
            .partitions = node.partitions,
            .features = node.features};
}

const ClusterStatus* findStatus(const QList<ClusterStatus>& statuses, const QString& cluster)
{
    const auto found = std::ranges::find_if(statuses, [&cluster](const ClusterStatus& status) {
        return status.cluster.compare(cluster, Qt::CaseInsensitive) == 0;
    });
    return found == statuses.end() ? nullptr : &*found;
}

Fit Fit::of(const JobSpec& part, const Library& library, const Machine& machine, const QList<ClusterStatus>& clusters)
{
    if (!part.isOnCluster()) {
        Compute all = part.compute.value_or(Compute{});
        all.resources = totalOf(part.tasks());
        return of(all, machine);
    }
    const LibraryItem* item = library.find(LibraryKind::Cluster, part.cluster);
    const ClusterStatus* status = findStatus(clusters, part.cluster);
    const SlurmOptions defaults = item ? item->spec.slurmOptions() : SlurmOptions{};
    const bool isSlurm = item && item->access.isSlurm();
    return fitOnCluster(part, isSlurm ? defaults.overlaidWith(part.slurmOptions()) : SlurmOptions{},
                        status ? *status : ClusterStatus{});
}

Fit Fit::of(const Compute& compute, const Machine& machine)
{
    if (const QList<FieldError> faults = machine.neverFits(compute); !faults.isEmpty())
        return {Never, Tr::tr("Can never fit"), faults.first().message};
    if (const std::optional<QString> lack = machine.shortfall(compute.resources.value_or(Resources{}), compute.gpuType))
        return {Waits, Tr::tr("Waits"), *lack};
    if (machine.waitingJobs > 0)
        return {Waits, Tr::tr("Waits"), Tr::tr("It is free, but other jobs are in line.")};
    return {StartsNow, Tr::tr("Starts now"), {}};
}

} // namespace ty
