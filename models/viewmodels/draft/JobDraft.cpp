#include "models/viewmodels/draft/JobDraft.h"

#include "models/client/transfer/Placement.h"
#include "models/document/FieldErrors.h"
#include "models/document/KeyTable.h"
#include "models/domain/job/Sweep.h"
#include "models/domain/library/FirstSizes.h"
#include "models/domain/spec/JobFields.h"
#include "models/domain/spec/Locations.h"
#include "models/domain/spec/Secrets.h"
#include "models/domain/spec/SpecCheck.h"
#include "models/domain/spec/SpecPaths.h"
#include "models/presentation/Fit.h"
#include "models/snapshot/Project.h"

#include <QDir>
#include <QFileInfo>

namespace ty {
namespace {

template <class T>
void dropNamed(QList<T>& items, const QList<T>& names)
{
    items.removeIf([&names](const T& item) { return std::ranges::count(names, item.name, &T::name) > 0; });
}

JobSpec inOrder(JobSpec spec)
{
    std::ranges::stable_sort(spec.parameters, {}, &Parameter::name);
    std::ranges::stable_sort(spec.env, {}, &Variable::name);
    std::ranges::stable_sort(spec.outputs, {}, &Output::name);
    std::ranges::stable_sort(spec.sweep, {}, &Parameter::name);
    spec.curvePatterns.sort();
    spec.sensitive.sort();
    return spec;
}

/// The part of `own` that a template pushes aside. Parameters belong to their code, and go with it.
JobSpec displacedBy(const JobSpec& next, const JobSpec& own)
{
    const JobSpec merged = overlay(own, next);
    JobSpec displaced;
    for (const JobField& field : jobFields()) {
        const bool isKept =
            field.merge.followsTemplate || QStringList{"snapshot", "parameters", "env"}.contains(field.key);
        if (isKept && !field.isEqual(own, merged))
            field.copy(displaced, own);
    }
    if (next.hasEntryPoint())
        std::tie(displaced.command, displaced.startupFile, displaced.parameters, displaced.sweep, displaced.sensitive) =
            std::tie(own.command, own.startupFile, own.parameters, own.sweep, own.sensitive);
    return displaced;
}

} // namespace

JobDraft::JobDraft(ServerSession& server, QObject* parent) : QObject(parent), m_server(server)
{
    m_checkTimer.setSingleShot(true);
    m_checkTimer.setInterval(std::chrono::milliseconds(150));
    connect(&m_checkTimer, &QTimer::timeout, this, &JobDraft::check);
    // A check of a job for a cluster looks at that cluster's disk, so it is not repeated for every change of load.
    connect(&server, &ServerSession::machineChanged, this, [this] {
        if (!m_spec.isOnCluster())
            checkAgain();
    });
    connect(&server, &ServerSession::clustersChanged, this, [this](const QList<ClusterStatus>& before) {
        if (const ClusterStatus* old = findStatus(before, m_spec.cluster);
            old && old->state != m_server.statusOf(m_spec.cluster).state)
            checkAgain();
    });
    connect(&server, &ServerSession::queueChanged, this, [this] {
        if (!m_server.library().capabilitiesOf(m_spec.cluster).ownsQueue)
            checkAgain();
    });
    connect(&server, &ServerSession::stateChanged, this, &JobDraft::checkAgain);
    connect(&server, &ServerSession::libraryChanged, this, &JobDraft::checkAgain);
    connect(&server, &ServerSession::libraryChanged, this, &JobDraft::followLibrary);
}

void JobDraft::checkAgain()
{
    if (!m_spec.project.isEmpty())
        m_checkTimer.start();
}

QList<LibraryItem> JobDraft::sizes() const
{
    const auto isOwn = [this](const LibraryItem& item) { return m_spec.runsOn(item.spec.cluster); };
    QList<LibraryItem> sizes = m_server.library().usableIn(LibraryKind::Compute, m_spec.project);
    sizes.removeIf([&](const LibraryItem& item) { return !item.spec.cluster.isEmpty() && !isOwn(item); });
    if (m_spec.isOnCluster() && std::ranges::any_of(sizes, isOwn)) {
        sizes.removeIf([this](const LibraryItem& item) {
            return isFirstSize(item) && item.name != m_spec.compute.value_or(Compute{}).name;
        });
        std::ranges::stable_partition(sizes, isOwn);
    }
    return sizes;
}

/// One GPU where there is one, else the smallest size.
std::optional<LibraryItem> JobDraft::usualSize() const
{
    const auto rank = [this](const LibraryItem& item) {
        const Resources resources = item.spec.resources();
        return std::tuple(m_server.fitOf(overlay(item.spec, {.cluster = m_spec.cluster})).kind == Fit::Never,
                          item.spec.isOnCluster() != m_spec.isOnCluster(), resources.gpus != 1, resources.gpus,
                          resources.milliCpus);
    };
    const QList<LibraryItem> all = sizes();
    return all.isEmpty() ? std::nullopt : std::optional(std::ranges::min(all, {}, rank));
}

JobSpec JobDraft::defaults() const
{
    return {.compute = usualSize().value_or(LibraryItem{}).spec.compute};
}

JobSpec JobDraft::sized(const LibraryItem& size) const
{
    const LibraryItem* last =
        m_server.library().find(LibraryKind::Compute, m_spec.compute.value_or(Compute{}).name, m_spec.project);
    const SlurmOptions brought = last ? last->spec.slurmOptions() : SlurmOptions{};
    SlurmOptions own = m_spec.slurmOptions();
    for (const Key<SlurmOptions>& key : slurmKeys()) {
        if (key.isEqual(own, brought))
            key.copy(own, {});
    }
    own = own.overlaidWith(size.spec.slurmOptions());

    JobSpec spec = m_spec;
    spec.compute = size.spec.compute;
    spec.slurm = own == SlurmOptions{} || !spec.isOnCluster() ? std::nullopt : std::optional(own);
    return spec;
}

void JobDraft::pickSize(const LibraryItem& size)
{
    setTypingErrors("compute", {});
    edit("compute", [next = sized(size)](JobSpec& spec) { spec = next; });
}

void JobDraft::moveToCluster(const QString& cluster)
{
    m_edited << "cluster";
    if (cluster == m_spec.cluster)
        return;
    const Library& library = m_server.library();
    const LibraryItem* card =
        library.find(LibraryKind::Compute, m_spec.compute.value_or(Compute{}).name, m_spec.project);
    if (!m_server.isRemote() && hasOwnDisk(library, cluster) && !hasOwnDisk(library, m_spec.cluster)) {
        m_spec = withFolderSent(m_spec);
        m_spec.link.reset();
    }
    m_spec.cluster = cluster;
    m_spec.slurm.reset();
    m_spec.kubernetes.reset();
    if (m_spec.compute)
        m_spec.compute->nodeNames.clear();
    const std::optional<LibraryItem> usual = usualSize();
    if (card && !card->spec.cluster.isEmpty() && m_spec.resources().gpus == 0) { // It must not gain a GPU unasked.
        m_spec.compute = Compute{.resources = m_spec.resources()};
        card = nullptr;
    }
    replace(usual && card && (!card->spec.cluster.isEmpty() || !wasEdited("compute")) ? sized(*usual) : m_spec);
}

LibraryItem JobDraft::templateItem(const QString& name) const
{
    const LibraryItem* item = m_server.library().find(LibraryKind::Template, name, m_spec.project);
    return item ? *item : LibraryItem{};
}

/// A card that is chosen stays chosen when its item is edited.
void JobDraft::followLibrary(const Library& before)
{
    JobSpec spec = m_spec;
    for (const LibraryItem& old : before.items) {
        const LibraryItem* now = m_server.library().at(old.key());
        if (!now || now->spec == old.spec)
            continue;
        if (old.kind == LibraryKind::Environment && spec.environment == old.spec.environment)
            spec.environment = now->spec.environment;
        if (old.kind == LibraryKind::Compute && spec.compute == old.spec.compute)
            spec.compute = now->spec.compute;
        if (old.kind == LibraryKind::Data && spec.data)
            std::ranges::replace(*spec.data, old.spec.dataSources().value(0), now->spec.dataSources().value(0));
    }
    if (spec != m_spec)
        replace(spec);
}

void JobDraft::forget()
{
    m_edited.clear();
    m_naming.abandon();
    m_displaced = {};
    m_forms.clear();
    m_earlierSnapshot.clear();
    m_suggestedEnvironment.reset();
}

void JobDraft::startNew(const QString& wanted)
{
    const QString project = wanted.isEmpty() ? m_server.member().usualProject() : wanted;
    forget();
    m_spec = {.project = project};
    replace(overlay(defaults(), {.project = project, .templateName = "custom"}));
    m_suggestedEnvironment = m_spec.environment;
}

void JobDraft::moveTo(const QString& project)
{
    const LibraryItem* base = m_server.library().find(LibraryKind::Template, m_spec.templateName, m_spec.project);
    if (base && base != m_server.library().find(LibraryKind::Template, m_spec.templateName, project))
        applyTemplate("custom");
    edit("project", [&project](JobSpec& spec) { spec.project = project; });
    if (!m_spec.name.isEmpty())
        suggestName(m_spec.name);
}

void JobDraft::startFrom(JobSpec spec)
{
    forget();
    m_earlierSnapshot = spec.snapshot;
    m_earlierCommit = spec.commit;
    // A colleague's folder is on their computer.
    const bool isElsewhere = m_server.isRemote() && spec.code.as<LocalPath>() && !QFileInfo::exists(spec.code.folder());
    if (!spec.code.isEmpty() && !isElsewhere) {
        spec.snapshot.clear();
        spec.commit.clear();
    }
    replace(spec);
    suggestName(m_spec.name);
}

JobSpec JobDraft::withoutTemplate() const
{
    QList<FieldError> ignored;
    const LibraryItem item = templateItem(m_spec.templateName);
    const JobSpec& previous = item.spec;
    const JobSpec filled = m_server.library().resolve(
        overlay(overlay(defaults(), previous), {.project = m_spec.project, .templateName = m_spec.templateName}),
        ignored);
    JobSpec own = m_spec;
    for (const JobField& field : jobFields()) {
        const bool isDropped =
            field.merge.followsTemplate || QStringList{"command", "startupFile", "curvePatterns"}.contains(field.key);
        if (isDropped && field.isEqual(own, filled))
            field.copy(own, {});
    }
    if (own.checkpoints && own.checkpoints->keep == filled.checkpointPolicy().keep)
        own.checkpoints->keep.reset();
    if (own.code.isEmpty())
        own.snapshot.clear();
    dropNamed(own.parameters, previous.parameters);
    dropNamed(own.env, previous.env);

    dropNamed(own.outputs, previous.outputs);
    dropNamed(own.sweep, previous.sweep);
    for (QList<Parameter>* list : {&own.parameters, &own.sweep})
        list->removeIf([&](const Parameter& parameter) {
            return previous.hasEntryPoint() || item.form.parameter(parameter.name);
        });
    own.sensitive.removeIf([&item](const QString& name) { return item.form.parameter(name) != nullptr; });
    for (const DeclaredInput& input : item.form.inputs) {
        for (qsizetype i = 0; own.data && i < own.data->size(); ++i) {
            if (DataSource& source = (*own.data)[i]; source.answersTo(input.name)) {
                source.input.clear();
                source.mountAt = source.mountAt == input.mountAt ? QString() : source.mountAt;
            }
        }
    }
    return own;
}

void JobDraft::applyTemplate(const QString& name)
{
    if (name == m_spec.templateName)
        return;
    const JobSpec previous = templateItem(m_spec.templateName).spec;
    const bool wasSuggested = m_spec.environment == m_suggestedEnvironment && !wasEdited("environment");
    JobSpec own = overlay(m_displaced, withoutTemplate());
    if (wasSuggested)
        own.environment.reset();
    JobSpec next = templateItem(name).spec;
    if (templateItem(name).form.starter && own.hasEntryPoint()) {
        next.code = {};
        next.startupFile.clear();
        next.data.reset();
        next.checkpoints.reset();
    }
    if (const TemplateForm* form = m_server.library().formFor(m_spec); form && !form->parameters.isEmpty()) {
        JobSpec& typed =
            m_forms[m_spec.templateName] = {.baseModel = m_spec.baseModel, .parameters = m_spec.parameters};
        typed.parameters.removeIf([form](const Parameter& parameter) { return !form->parameter(parameter.name); });
    }
    m_displaced = displacedBy(next, own);
    if (next.hasEntryPoint())
        own.parameters = own.sweep = {};
    for (const QString& idle : own.idleSensitiveNames())
        own.sensitive.removeAll(idle);
    JobSpec spec = overlay(overlay(overlay(defaults(), own), next), m_forms.value(name));
    spec.templateName = name;
    const bool keepsName = wasEdited("name") || (previous.name.isEmpty() && next.name.isEmpty());
    spec.name = keepsName ? m_spec.name : next.name;
    replace(spec);
    if (!spec.environment)
        m_suggestedEnvironment = m_spec.environment;
    if (!keepsName)
        suggestName(next.name);
}

void JobDraft::replace(const JobSpec& spec)
{
    QList<FieldError> reportedByTheCheck;
    m_spec = m_server.library().resolve(spec, reportedByTheCheck);
    // With the server's own paths, a part of the draft stays equal to the library item that it came from.
    const QString cluster = std::exchange(m_spec.cluster, localCluster);
    m_spec = placed(m_spec);
    m_spec.cluster = cluster;
    m_checkTimer.setInterval(std::chrono::milliseconds(m_spec.isOnCluster() ? 500 : 150));
    m_spec.name = wasEdited("name") ? spec.name : m_spec.name;
    m_typingErrors.clear();
    m_serverErrors.clear();
    m_plan.reset();
    emit replaced();
    emit changed();
    emit checked();
    check();
}

void JobDraft::edit(const QString& field, const std::function<void(JobSpec&)>& change)
{
    m_edited << field;
    m_unchecked << field;
    const bool ranExample = m_server.library().formFor(m_spec) != nullptr;
    const auto rowCount = [&] { return writeJobSpec(m_spec).value(field).children.size(); };
    const auto isAtRow = [&field](const FieldError& error) { return error.field.startsWith(field + '['); };
    const size_t rows = std::ranges::any_of(m_serverErrors, isAtRow) ? rowCount() : 0;
    change(m_spec);
    if (rows > 0 && rowCount() < rows) // The errors go by place, and so would pass to other rows.
        m_serverErrors.removeIf(isAtRow);
    if (ranExample && !m_server.library().formFor(m_spec)) { // A starter's data and checkpoints go with its code.
        const JobSpec starter = templateItem(m_spec.templateName).spec;
        if (m_spec.data)
            dropNamed(*m_spec.data, starter.dataSources());
        if (m_spec.checkpoints == starter.checkpoints)
            m_spec.checkpoints.reset();
    }
    m_check.abandon();
    m_checkTimer.start();
    emit changed();
}

JobSpec JobDraft::read(const QString& key, const DocumentNode& value)
{
    DocumentNode document = DocumentNode::map();
    document.set(key, value);
    JobSpec part{.cluster = cluster()};
    QList<FieldError> errors;
    readKeys(FieldReader(document, errors), jobFields(), part);
    setTypingErrors(key, errors);
    return withAbsolutePaths(part, part.isOnCluster() ? "~" : m_server.home(), m_server.home());
}

void JobDraft::suggestName(const QString& wanted)
{
    m_server.api().freeName(m_spec.project, wanted).then(m_naming.next(), [this](const Result<FreeName>& free) {
        if (!free || wasEdited("name"))
            return;
        m_spec.name = free->name;
        emit nameSuggested();
        emit changed();
        check();
    });
}

JobSpec JobDraft::settled(QList<FieldError>& errors) const
{
    JobSpec spec = m_spec;
    if (const TemplateForm* form = m_server.library().formFor(spec))
        form->apply(spec, templateItem(spec.templateName).spec.parameters, errors);
    // A name that was wrong from the start stays, for the server to refuse.
    for (const QString& name : wasEdited("parameters") ? spec.idleSensitiveNames() : QStringList())
        spec.sensitive.removeAll(name);
    // A template may name a script by its full path, and no folder.
    if (!spec.hasFolder() && isAbsolute(spec.startupFile) && !spec.isInContainer() && !m_server.isRemote()
        && QFileInfo::exists(spec.startupFile))
        spec = withProject(spec, spec, QFileInfo(spec.startupFile).path());
    // A template may bring options for another kind of cluster, which the wizard then does not show.
    const EngineKind engine = m_server.library().engineOf(withClusterNamed(spec, m_server.library()).cluster);
    if (engine != EngineKind::Slurm)
        spec.slurm.reset();
    if (engine != EngineKind::Kubernetes)
        spec.kubernetes.reset();
    return spec;
}

JobSpec JobDraft::toSubmit() const
{
    // The server applies the template again, which would bring back a parameter that the user has removed.
    QList<FieldError> ignored;
    JobSpec spec = settled(ignored);
    JobSpec alone = spec;
    alone.templateName.clear();
    JobSpec expected = m_server.library().resolve(alone, ignored);
    expected.templateName = spec.templateName;
    const bool isKnown = m_server.library().find(LibraryKind::Template, spec.templateName, spec.project) != nullptr;
    return !isKnown || inOrder(m_server.library().resolve(spec, ignored)) == inOrder(expected) ? spec : alone;
}

JobSpec JobDraft::asStored() const
{
    QList<FieldError> ignored;
    return masked(m_server.library().resolve(toSubmit(), ignored));
}

QList<FieldError> JobDraft::typingErrors() const
{
    QList<FieldError> errors;
    for (const QList<FieldError>& part : m_typingErrors)
        errors << part;
    settled(errors);
    for (const Parameter& swept : m_spec.sweep)
        errors.removeIf([&swept](const FieldError& error) { return error.field == "parameters." + swept.name; });
    errors << checkSweep(m_spec);
    // A name that is given twice makes JSON that the server refuses as a whole, without naming the field.
    std::ranges::copy_if(checkSpec(m_spec), std::back_inserter(errors), [](const FieldError& error) {
        return error.field.startsWith("parameters") || error.field.startsWith("env.");
    });
    return errors;
}

QList<FieldError> JobDraft::errors() const
{
    QList<FieldError> errors = typingErrors();
    for (const FieldError& error : m_serverErrors) {
        if (std::ranges::count(errors, error.field, &FieldError::field) == 0)
            errors << error;
    }
    return errors;
}

void JobDraft::refuse(const Error& error)
{
    m_check.abandon();
    m_checkTimer.stop();
    m_plan.reset();
    m_serverErrors = error.fields;
    emit checked();
}

void JobDraft::check()
{
    readNeeds();
    m_server.api().plan(toSubmit()).then(m_check.next(), [this](const Result<JobPlan>& plan) {
        m_plan = plan ? std::optional(*plan) : std::nullopt;
        if (plan || plan.error().code != ErrorCode::Unreachable || isClusterAway(plan.error()))
            m_serverErrors = plan ? QList<FieldError>() : plan.error().fields;
        else // Its last errors stay, but not those that the user may have mended.
            for (const QString& field : std::as_const(m_unchecked))
                takeErrors(m_serverErrors, field);
        m_unchecked.clear();
        if (plan)
            fillInResume(plan->resume);
        else if (std::ranges::count(m_serverErrors, "resume", &FieldError::field) > 0)
            fillInResume({});
        emit checked();
    });
}

} // namespace ty
