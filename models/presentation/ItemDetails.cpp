#include "models/presentation/ItemDetails.h"

#include "models/core/Text.h"
#include "models/domain/launch/CommandLine.h"
#include "models/domain/spec/JobFields.h"

namespace ty {
namespace {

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

QList<Detail> templateDetails(const LibraryItem& item)
{
    const JobSpec& spec = item.spec;
    const auto named = [](const char* key) { return jobField(key).label; };
    const Compute compute = spec.compute.value_or(Compute{});
    QList<Detail> details{
        {Tr::tr("Runs"), spec.hasEntryPoint() ? commandLineOf(spec) : QString(), true},
        {Tr::tr("Code"), spec.code.text() + spec.workdir, true},
        {named("startIn"), spec.startIn, true},
        {named("framework"), spec.framework ? label(*spec.framework) : QString()},
        {named("environment"), spec.environment ? spec.environment->label() : QString()},
        {Tr::tr("Needs"), item.form.packages.join(", ")},
        {named("compute"), compute.resources ? describeCompute(compute) : compute.name},
        {named("baseModel"), spec.baseModel},
        {named("link"), spec.links().join('\n'), true},
        {named("env"), linesOf(spec.env, &Variable::name), true},
        {named("timeLimit"), spec.timeLimit ? formatDuration(*spec.timeLimit) : QString()},
        {Tr::tr("Offers"),
         linesOf(item.form.models, [](const ModelOffer& m) { return m.title.isEmpty() ? m.name : m.title; })},
        {Tr::tr("Inputs"),
         linesOf(item.form.inputs,
                 [](const DeclaredInput& i) { return joined({i.name, formatsText(i.formats)}, ": "); })},
        {named("data"), linesOf(spec.dataSources(), &DataSource::name)},
        {Tr::tr("Outputs"),
         linesOf(spec.outputs, [](const Output& o) { return joined({o.name, o.description}, ": "); })}};
    for (const DeclaredParameter& parameter : item.form.parameters)
        details << Detail{parameter.name, describe(parameter)};
    return details;
}

QList<Detail> locationDetails(const Locations& locations)
{
    QList<Detail> details;
    for (const auto& [cluster, path] : locations.asKeyValueRange())
        details << Detail{Tr::tr("On %1").arg(cluster), path, true};
    return details;
}

QList<Detail> slurmDetails(const LibraryItem& item)
{
    const SlurmOptions options = item.spec.slurmOptions();
    return {{item.kind == LibraryKind::Cluster ? Tr::tr("Defaults") : Tr::tr("Slurm"), options.brief()},
            {Tr::tr("Set-up lines"), options.setup, true}};
}

QList<Detail> kubernetesDetails(const LibraryItem& item)
{
    const ClusterAccess& access = item.access;
    const QString claim = access.volume.isEmpty() ? ownClaimName : access.volume;
    return {{Tr::tr("Context"), access.context, true},
            {Tr::tr("Namespace"), access.space, true},
            {Tr::tr("kubeconfig"), access.kubeconfig, true},
            {Tr::tr("Volume"), access.hasDisk() ? Tr::tr("%1, at %2").arg(claim, access.workFolderOrDefault())
                                                : Tr::tr("None, so jobs must export their results")},
            {Tr::tr("Helper image"), access.helperImage, true},
            {Tr::tr("Runs as"), access.runAsUser ? Tr::tr("User %1").arg(*access.runAsUser) : QString()},
            {Tr::tr("Defaults"), item.spec.kubernetesOptions().brief()}};
}

QList<Detail> environmentDetails(const LibraryItem& item)
{
    const Environment environment = item.spec.environment.value_or(Environment{});
    return {{Tr::tr("Kind"), keyOf(environment.kind.value_or(EnvironmentKind::Host))},
            {Tr::tr("Folder"), environment.path, true},
            {Tr::tr("Recipe"), environment.recipe, true},
            {Tr::tr("Image"), environment.image, true},
            {Tr::tr("Added with pip"), environment.pip.join('\n'), true},
            {Tr::tr("Pull policy"),
             item.spec.isInContainer() ? keyOf(environment.pullPolicy.value_or(PullPolicy::IfNotPresent)) : QString()},
            {Tr::tr("Credential"), environment.credential},
            {Tr::tr("Runtime"), environment.runtime ? keyOf(*environment.runtime) : QString()},
            {Tr::tr("Software"), softwareOf(item).replace(" · ", "\n")}};
}

QList<Detail> dataDetails(const DataSource& source)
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
    if (item.builtIn) // Its title names the framework.
        return joined(parts);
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
        if (environment.isReady())
            return Tr::tr("Built on first use");
        return joined({keyOf(environment.kind.value_or(EnvironmentKind::Host)),
                       environment.image + environment.path + environment.recipe});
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
        if (!item.access.isSlurm())
            return item.location;
        if (item.access.ssh.isEmpty())
            return Tr::tr("Slurm, on the server's computer");
        return Tr::tr("Slurm, by ssh to %1").arg(item.access.ssh);
    default:
        return item.form.formats().isEmpty() ? QString() : Tr::tr("Reads %1").arg(formatsText(item.form.formats()));
    }
}

QList<Detail> itemDetails(const LibraryItem& item)
{
    QList<Detail> details{{Tr::tr("Name"), item.name, true}, {Tr::tr("Description"), item.description}};
    if (isScoped(item.kind)) {
        QString owner = item.project;
        if (item.builtIn)
            owner = Tr::tr("Trainyard, for all projects");
        else if (item.project.isEmpty())
            owner = Tr::tr("All projects");
        details << Detail{Tr::tr("Belongs to"), owner};
    }
    if (item.kind == LibraryKind::Template)
        details << templateDetails(item);
    else if (item.kind == LibraryKind::Environment)
        details << environmentDetails(item) << locationDetails(item.spec.environment.value_or(Environment{}).locations);
    else if (item.kind == LibraryKind::Compute)
        details << Detail{Tr::tr("Asks for"), briefOf(item).replace(" · ", "\n")}
                << Detail{Tr::tr("Cluster"), item.spec.cluster} << slurmDetails(item);
    else if (item.access.isKubernetes())
        details << kubernetesDetails(item);
    else if (item.access.isSlurm())
        details << Detail{Tr::tr("Scheduler"), briefOf(item)}
                << Detail{Tr::tr("Work folder"), item.access.workFolderOrDefault(), true}
                << Detail{Tr::tr("Asked every"), exactDuration(item.access.pollInterval.value_or(defaultPollInterval))}
                << slurmDetails(item);
    else if (item.kind == LibraryKind::Data)
        details << dataDetails(item.spec.dataSources().value(0))
                << locationDetails(item.spec.dataSources().value(0).locations);
    else if (item.kind == LibraryKind::Credential)
        details << Detail{Tr::tr("Type"), briefOf(item)} << Detail{Tr::tr("Secret"), secretMask, true};
    details << Detail{Tr::tr("Location"), item.location};
    details << Detail{Tr::tr("Owner"), item.credential.shared && !item.owner.isEmpty()
                                           ? Tr::tr("%1, who shares it").arg(item.owner)
                                           : item.owner};
    return withValues(details);
}

} // namespace ty
