#include "models/domain/library/Library.h"

#include "models/core/Text.h"
#include "models/domain/job/JobName.h"
#include "models/domain/library/Packages.h"
#include "models/domain/spec/BaseModel.h"
#include "models/domain/spec/Locations.h"
#include "models/domain/spec/Secrets.h"

namespace ty {
namespace {

bool sameName(const QString& a, const QString& b)
{
    const auto plain = [](const QString& name) { return name.trimmed().normalized(QString::NormalizationForm_C); };
    return a == b || plain(a).compare(plain(b), Qt::CaseInsensitive) == 0;
}

/// Looks names up for one job, and collects those that are missing.
struct Resolver {
    const Library& library;
    QString project;
    QList<FieldError>& errors;

    const LibraryItem* item(LibraryKind kind, const QString& name, const QString& field) const
    {
        const LibraryItem* found = library.find(kind, name, project);
        if (!found)
            errors << FieldError{field, library.whyNotFound(kind, name, project)};
        return found;
    }

    void environment(JobSpec& job) const
    {
        const LibraryItem* found =
            job.environment->kind ? nullptr : item(LibraryKind::Environment, job.environment->name, "environment");
        if (!found)
            return;
        const QStringList added = job.environment->pip;
        job.environment = found->spec.environment;
        job.environment->pip << added;
        job.framework = job.framework ? job.framework : found->spec.framework;
    }

    /// A size that belongs to a cluster brings that along, with its partition.
    void clusterOfSize(JobSpec& job, bool namesCluster) const
    {
        const LibraryItem* size =
            job.compute->resources ? nullptr : library.find(LibraryKind::Compute, job.compute->name, project);
        if (!size || !size->spec.isOnCluster() || (namesCluster && !sameName(size->spec.cluster, job.cluster)))
            return;
        job.cluster = size->spec.cluster;
        if (size->spec.slurm)
            job.slurm = size->spec.slurm->overlaidWith(job.slurmOptions());
    }

    /// What the job gives beside the name wins.
    void compute(Compute& own, const QString& field) const
    {
        const LibraryItem* found = own.resources ? nullptr : item(LibraryKind::Compute, own.name, field);
        if (!found)
            return;
        Compute size = found->spec.compute.value_or(Compute{});
        size.sharedMemory = own.sharedMemory > 0 ? own.sharedMemory : size.sharedMemory;
        size.storage = own.storage > 0 ? own.storage : size.storage;
        size.nodeNames = own.nodeNames.isEmpty() ? size.nodeNames : own.nodeNames;
        size.pricePerHour = own.pricePerHour ? own.pricePerHour : size.pricePerHour;
        size.storagePrice = own.storagePrice ? own.storagePrice : size.storagePrice;
        own = size;
    }

    void source(DataSource& own, const QString& field) const
    {
        const bool isName = own.isReference() && !own.isRemote() && !own.name.isEmpty();
        const LibraryItem* found = isName ? item(LibraryKind::Data, own.name, field) : nullptr;
        if (!found)
            return;
        DataSource source = found->spec.dataSources().value(0);
        for (const auto member : {&DataSource::name, &DataSource::mountAt, &DataSource::input, &DataSource::format,
                                  &DataSource::ref, &DataSource::credential})
            source.*member = (own.*member).isEmpty() ? source.*member : own.*member;
        own = source;
    }
};

/// What a template gives to this job.
JobSpec contribution(const LibraryItem& item, const JobSpec& job)
{
    JobSpec base = item.spec;
    if (item.form.starter && job.hasEntryPoint() && job.code != base.code) {
        base.code = {};
        base.data.reset();
        base.checkpoints.reset();
    }
    return base;
}

/// What is still a plain copy of a library item becomes that item's name, and so follows its edits.
void referByName(JobSpec& spec, const Library& library, const QString& project)
{
    const auto part = [&](LibraryKind kind, const QString& name) {
        const LibraryItem* item = library.find(kind, name, project);
        return item ? item->spec : JobSpec{};
    };
    if (spec.environment && spec.environment == part(LibraryKind::Environment, spec.environment->name).environment)
        spec.environment = Environment{spec.environment->name};
    if (spec.compute && spec.compute == part(LibraryKind::Compute, spec.compute->name).compute)
        spec.compute = Compute{spec.compute->name};
    for (DataSource& source : spec.allSources()) {
        DataSource listed = part(LibraryKind::Data, source.name).dataSources().value(0);
        const QString place = std::exchange(listed.mountAt, source.mountAt);
        listed.input = source.input;
        if (listed == source && (place.isEmpty() || !source.mountAt.isEmpty()))
            source = {.name = source.name,
                      .mountAt = place == source.mountAt ? QString() : source.mountAt,
                      .input = source.input};
    }
}

} // namespace

QList<Reference> referencesOf(const JobSpec& spec)
{
    QList<Reference> references;
    const auto add = [&references](LibraryKind kind, const QString& name, const QString& field, bool isCopy = false) {
        if (!name.isEmpty())
            references << Reference{kind, name, field, isCopy};
    };
    const auto addSource = [&add](const DataSource& source, const QString& field) {
        add(LibraryKind::Data, source.name, field, !source.isReference() || source.isRemote());
        add(LibraryKind::Credential, source.credential, field + ".credential");
    };

    add(LibraryKind::Template, spec.templateName, "template", true);
    add(LibraryKind::Cluster, spec.cluster, "cluster");
    if (spec.environment) {
        add(LibraryKind::Environment, spec.environment->name, "environment", spec.environment->kind.has_value());
        add(LibraryKind::Credential, spec.environment->credential, "environment.credential");
    }
    if (spec.compute)
        add(LibraryKind::Compute, spec.compute->name, "compute", spec.compute->resources.has_value());
    const QMap<Role, Compute> byRole = spec.deployment.value_or(Deployment{}).compute;
    for (const auto& [role, compute] : byRole.asKeyValueRange())
        add(LibraryKind::Compute, compute.name, "deployment.compute." + keyOf(role), compute.resources.has_value());
    for (int i = 0; const Webhook& webhook : spec.receivers())
        add(LibraryKind::Credential, webhook.credential, QString("webhooks[%1].credential").arg(i++));
    for (const Variable& variable : spec.env)
        add(LibraryKind::Credential, variable.credential, "env." + variable.name);
    for (int i = 0; const DataSource& source : spec.dataSources())
        addSource(source, QString("data[%1]").arg(i++));
    for (int i = 0; const Output& output : spec.outputs)
        addSource(output.to.value_or(DataSource{}), QString("outputs[%1].to").arg(i++));
    return references;
}

QList<LibraryItem> Library::ofKind(LibraryKind kind) const
{
    QList<LibraryItem> found;
    std::ranges::copy_if(items, std::back_inserter(found),
                         [kind](const LibraryItem& item) { return item.kind == kind; });
    return found;
}

QList<LibraryItem> Library::usableIn(LibraryKind kind, const QString& project) const
{
    const QList<LibraryItem> all = ofKind(kind);
    const auto isOwn = [&project](const LibraryItem& item) { return sameName(item.project, project); };
    QStringList own;
    for (const LibraryItem& item : all) {
        if (isOwn(item))
            own << item.name;
    }
    QList<LibraryItem> usable;
    std::ranges::copy_if(all, std::back_inserter(usable), [&](const LibraryItem& item) {
        return isOwn(item) || (item.project.isEmpty() && !own.contains(item.name, Qt::CaseInsensitive));
    });
    return usable;
}

const LibraryItem* Library::at(const ItemKey& key) const
{
    const auto found = std::ranges::find_if(items, [&key](const LibraryItem& item) {
        return item.kind == key.kind && sameName(item.name, key.name) && sameName(item.project, key.project);
    });
    return found == items.end() ? nullptr : &*found;
}

const LibraryItem* Library::find(LibraryKind kind, const QString& name, const QString& project) const
{
    const LibraryItem* own = at({kind, name, project});
    return own || project.isEmpty() ? own : at({kind, name, {}});
}

std::optional<Environment> Library::environmentWith(const QString& project, const QStringList& packages,
                                                    const QString& cluster) const
{
    if (packages.isEmpty() || capabilitiesOf(cluster).needsContainer)
        return std::nullopt;
    std::optional<Environment> host;
    for (const LibraryItem& item : usableIn(LibraryKind::Environment, project)) {
        if (item.builtIn || !isTrusted(item) || item.software.isEmpty() || !item.lacks(packages).isEmpty())
            continue;
        if (!item.key().isDefault())
            return item.spec.environment;
        if (engineOf(cluster) == EngineKind::Local) // This computer's own programs say nothing of a cluster's.
            host = item.spec.environment;
    }
    return host;
}

std::optional<Environment> Library::readyEnvironmentFor(const QStringList& packages, const QString& cluster) const
{
    // pip cannot be trusted to take these in the build that suits the machine.
    static const QStringList frameworks{"torch", "tensorflow", "jax", "paddlepaddle", "mxnet", "caffe", "horovod"};
    std::optional<Environment> best;
    qsizetype fewest = packages.size() + 1;
    for (const LibraryItem& item : packages.isEmpty() ? QList<LibraryItem>() : ofKind(LibraryKind::Environment)) {
        if (!item.builtIn || item.spec.isInContainer() != capabilitiesOf(cluster).needsContainer)
            continue;
        const QStringList missing = item.lacks(packages);
        const bool areKnown = std::ranges::all_of(
            missing, [](const QString& name) { return knownPackages().contains(name) && !frameworks.contains(name); });
        if (areKnown && missing.size() < fewest) {
            fewest = missing.size();
            best = item.spec.environment;
            best->pip << missing;
            best->pip.replaceInStrings("opencv_python",
                                       "opencv_python_headless"); // The other needs a desktop's libraries.
        }
    }
    return best;
}

std::optional<Environment> Library::environmentFor(const QString& project, const QStringList& packages,
                                                   const QString& cluster) const
{
    const std::optional<Environment> own = environmentWith(project, packages, cluster);
    return own ? own : readyEnvironmentFor(packages, cluster);
}

Result<LibraryItem> Library::identified(LibraryKind kind, const QString& idOrName, const QString& project) const
{
    for (const LibraryItem& item : usableIn(kind, project)) {
        if (sameName(QString(item.id).remove('-'), QString(idOrName).remove('-')))
            return item;
    }
    if (const LibraryItem* item = find(kind, idOrName, project))
        return *item;
    return Error{ErrorCode::NotFound, whyNotFound(kind, idOrName, project)};
}

Result<DataSource> Library::folderAt(const FolderInData& folder, const QString& project) const
{
    QStringList parts = folder.path.split('/', Qt::SkipEmptyParts);
    const QString name = parts.isEmpty() ? QString() : parts.takeFirst();
    const LibraryItem* item = find(LibraryKind::Data, name, project);
    if (!item)
        return Error{ErrorCode::Invalid, whyNotFound(LibraryKind::Data, name, project)};
    const DataSource source = item->spec.dataSources().value(0);
    parts.removeAll(".");
    if (parts.contains(".."))
        return Error{ErrorCode::Invalid, Tr::tr("A path in a data source cannot have “..” in it.")};
    if (!parts.isEmpty() && !source.isWritable())
        return Error{ErrorCode::Invalid,
                     Tr::tr("%1 is downloaded as a whole, so no folder in it can be chosen.").arg(inQuotes(name))};
    return source.below(parts.join('/'));
}

QString Library::whyNotFound(LibraryKind kind, const QString& name, const QString& project) const
{
    for (const LibraryItem& item : ofKind(kind)) {
        if (sameName(item.name, name))
            return Tr::tr("The %1 %2 belongs to the project %3.")
                .arg(noun(kind), inQuotes(name), inQuotes(item.project));
    }
    const QStringList names = textsOf(usableIn(kind, project), &LibraryItem::name);
    return Tr::tr("There is no %1 named %2.").arg(noun(kind), inQuotes(name)) + suggestion(name, names);
}

QList<ItemKey> Library::dependentsOf(const LibraryItem& item) const
{
    QList<ItemKey> keys;
    for (const LibraryItem& other : items) {
        const auto needsIt = [&](const Reference& reference) {
            const LibraryItem* found = reference.isCopy || reference.kind != item.kind
                                           ? nullptr
                                           : find(reference.kind, reference.name, other.project);
            return found && found->key() == item.key();
        };
        if (item.kind == LibraryKind::Project
                ? other.project == item.name
                : other.key() != item.key() && std::ranges::any_of(referencesOf(other.spec), needsIt))
            keys << other.key();
    }
    return keys;
}

JobSpec Library::resolve(const JobSpec& spec, QList<FieldError>& errors) const
{
    JobSpec job{.project = spec.project.isEmpty() ? defaultProject : spec.project,
                .cluster = localCluster,
                .environment = Environment{"host", EnvironmentKind::Host},
                .parameterStyle = ParameterStyle::Equals,
                .compute = Compute{.resources = Resources{}},
                .stopGrace = defaultStopGrace};
    const Resolver resolver{*this, job.project, errors};
    const LibraryItem* base =
        spec.templateName.isEmpty() ? nullptr : resolver.item(LibraryKind::Template, spec.templateName, "template");
    if (base) {
        const QString cluster = overlay(overlay(job, base->spec), spec).cluster;
        job = overlay(job, {.environment = environmentFor(job.project, base->form.packages, cluster)});
        job = overlay(job, contribution(*base, spec));
    }
    job = overlay(job, spec);
    job.templateName = base ? base->name : job.templateName;
    if (const LibraryItem* project = resolver.item(LibraryKind::Project, job.project, "project"))
        job.project = project->name;
    resolver.clusterOfSize(job, !spec.cluster.isEmpty() || job.isOnCluster());
    if (const LibraryItem* cluster = resolver.item(LibraryKind::Cluster, job.cluster, "cluster"))
        job.cluster = cluster->name;

    resolver.environment(job);
    if (job.code.as<BuiltInCode>())
        job.baseModel = hubNameOf(job.baseModel);
    resolver.compute(*job.compute, "compute");
    for (const Role role : job.deployment ? job.deployment->compute.keys() : QList<Role>())
        resolver.compute(job.deployment->compute[role], "deployment.compute." + keyOf(role));
    for (qsizetype i = 0; job.data && i < job.data->size(); ++i)
        resolver.source((*job.data)[i], QString("data[%1]").arg(i));
    for (qsizetype i = 0; i < job.outputs.size(); ++i) {
        if (std::optional<DataSource>& to = job.outputs[i].to)
            resolver.source(*to, QString("outputs[%1].to").arg(i));
    }
    if (const TemplateForm* form = base ? formFor(job) : nullptr)
        form->apply(job, base->spec.parameters, errors);
    for (const QString& name : job.idleSensitiveNames()) {
        if (base && base->spec.sensitive.contains(name))
            job.sensitive.removeAll(name);
    }
    return placed(job);
}

const TemplateForm* Library::formFor(const JobSpec& resolved) const
{
    const LibraryItem* item = find(LibraryKind::Template, resolved.templateName, resolved.project);
    return item && (!item->form.starter || item->spec.code == resolved.code) ? &item->form : nullptr;
}

JobSpec Library::exported(JobSpec spec) const
{
    spec.shell.reset();
    if (!spec.code.isEmpty()) {
        spec.snapshot.clear();
        spec.commit.clear();
    }
    QList<FieldError> errors;
    if (resolve(spec, errors) != spec || !errors.isEmpty())
        spec.templateName.clear();
    if (!spec.hasFolder())
        spec.workdir = noFolder;
    return spec;
}

LibraryItem Library::templateFrom(const JobSpec& spec) const
{
    LibraryItem item{LibraryKind::Template, QString(spec.name).replace('/', '-'), {}, spec.description, spec,
                     spec.project};
    if (const TemplateForm* form = formFor(spec))
        item.form = *form;
    item.form.otherParameters = item.form.takesOtherParameters();
    item.form.starter = false;
    JobSpec& part = item.spec;
    for (const auto member : {&JobSpec::name, &JobSpec::description, &JobSpec::project, &JobSpec::templateName,
                              &JobSpec::cluster, &JobSpec::snapshot, &JobSpec::commit, &JobSpec::filesFrom})
        (part.*member).clear();

    part.urgent.reset();
    part.shell.reset();
    part = placed(part);
    if (part.checkpoints)
        part.checkpoints->from.clear();
    referByName(part, *this, spec.project);

    for (const Parameter& parameter : std::exchange(part.parameters, {})) {
        const DeclaredParameter* declared = item.form.parameter(parameter.name);
        const bool isHidden = spec.isSensitive(parameter.name)
                              || secretsIn(parameter.name, parameter.values.value(0)).contains(secretMask);
        if (!declared && isHidden)
            item.form.parameters << DeclaredParameter{.name = parameter.name, .required = true, .sensitive = true};
        else if (!declared && !parameter.isList && !parameter.values.value(0).isEmpty())
            item.form.parameters << DeclaredParameter{.name = parameter.name, .defaultValue = parameter.values.first()};
        else if (!declared || declared->flag)
            part.parameters << parameter;
        else if (isHidden)
            item.form.parameters[declared - item.form.parameters.constData()].hide();
        else
            item.form.parameters[declared - item.form.parameters.constData()].defaultValue = parameter.values.value(0);
    }
    part.sensitive.clear();
    return item;
}

EngineKind Library::engineOf(const QString& cluster) const
{
    const LibraryItem* item = find(LibraryKind::Cluster, cluster);
    return item ? item->access.engine.value_or(EngineKind::Local) : EngineKind::Local;
}

QString Library::freeNameFor(LibraryKind kind, const QString& wanted, const QString& project) const
{
    return freeName(wanted, [&](const QString& name) { return find(kind, name, project) != nullptr; });
}

} // namespace ty
