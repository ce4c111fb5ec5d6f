#include "models/domain/ItemFacts.h"

#include "models/domain/CommandLine.h"
#include "models/domain/JobFields.h"
#include "models/domain/Text.h"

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
        return item.location;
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
        facts << environmentFacts(item);
    else if (item.kind == LibraryKind::Compute)
        facts << Fact{Tr::tr("Asks for"), briefOf(item).replace(" · ", "\n")};
    else if (item.kind == LibraryKind::Data)
        facts << dataFacts(item.spec.dataSources().value(0));
    else if (item.kind == LibraryKind::Credential)
        facts << Fact{Tr::tr("Type"), briefOf(item)} << Fact{Tr::tr("Secret"), secretMask, true};
    facts << Fact{Tr::tr("Location"), item.location};
    facts << Fact{Tr::tr("Owner"), item.credential.shared && !item.owner.isEmpty()
                                       ? Tr::tr("%1, who shares it").arg(item.owner)
                                       : item.owner};
    facts.removeIf([](const Fact& fact) { return fact.value.isEmpty(); });
    return facts;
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
