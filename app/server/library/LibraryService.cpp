#include "app/server/library/LibraryService.h"

#include "app/server/host/PathChecks.h"
#include "app/server/library/EnvironmentSearch.h"
#include "app/server/library/FirstLibrary.h"
#include "app/server/library/SealedSpec.h"
#include "app/server/storage/StoredDocument.h"
#include "models/core/Text.h"
#include "models/domain/library/ItemCheck.h"
#include "models/domain/spec/Secrets.h"

#include <QUuid>

namespace ty::server {
namespace {

void identify(LibraryItem& item, const std::optional<LibraryItem>& old)
{
    item.id = old && !old->id.isEmpty() ? old->id : QUuid::createUuid().toString(QUuid::WithoutBraces);
    item.createdAt = old ? old->createdAt : now();
}

Error builtInRefusal(const LibraryItem& item)
{
    return {ErrorCode::Conflict,
            Tr::tr("%1 comes with Trainyard. Duplicate it, and change the copy.").arg(inQuotes(item.name))};
}

std::optional<QString> whyNotSave(const Member& member, const LibraryItem& item, const std::optional<LibraryItem>& old)
{
    if (old && item.isPrivate() && item.owner != member.name && !member.isSingleUser)
        return Tr::tr("Only its owner, %1, can stop sharing it.").arg(old->owner);
    const std::optional<QString> why = old ? member.whyNotChange(*old) : std::nullopt;
    return why ? why : member.whyNotChange(item);
}

/// Whether `item` is a compute resource of `cluster`, and so is deleted with it.
bool isSizeOf(const LibraryItem& cluster, const LibraryItem& item)
{
    return cluster.kind == LibraryKind::Cluster && item.kind == LibraryKind::Compute
           && item.spec.cluster.compare(cluster.name, Qt::CaseInsensitive) == 0;
}

bool isOnlyOnClusters(const QString& path, const Locations& locations)
{
    return !locations.isEmpty() && (path.isEmpty() || locations.values().contains(path));
}

/// The item's spec, with its parameters' defaults as their values.
JobSpec partOfJob(const LibraryItem& item)
{
    JobSpec part = item.spec;
    for (const DeclaredParameter& declared : item.form.parameters)
        part.parameters << Parameter{declared.name, {declared.defaultValue}};
    return part;
}

LibraryItem withPartOfJob(LibraryItem item, JobSpec part)
{
    for (auto declared = item.form.parameters.rbegin(); declared != item.form.parameters.rend(); ++declared)
        declared->defaultValue = part.parameters.takeLast().values.first();
    item.spec = part;
    return item;
}

/// `unnamed` counts further entries whose names are not given.
QString listed(const QStringList& names, qint64 unnamed = 0)
{
    constexpr qsizetype shown = 3;
    if (names.size() > shown)
        return Tr::tr("%1 and %2 more")
            .arg(names.first(shown).join(", "), QString::number(names.size() - shown + unnamed));
    return names.join(", ");
}

} // namespace

LibraryService::LibraryService(Database& database, const JobStore& jobs, const Accounts& accounts, Vault vault,
                               const Machine& machine)
    : m_database(database), m_store(database), m_jobs(jobs), m_accounts(accounts), m_vault(std::move(vault))
{
    load();
    if (m_library.ofKind(LibraryKind::Project).isEmpty()) {
        for (LibraryItem item : firstLibrary(accounts.own(), machine).items) {
            identify(item, {});
            m_store.add(item);
        }
        load();
        if (accounts.isTeam())
            nameTheServer();
    }
    refreshSoftware(accounts.own(), {});
    connect(&database, &Database::rolledBack, this, &LibraryService::load);
}

void LibraryService::load()
{
    const Library stored{m_store.all()};
    QList<LibraryItem> builtIn = builtInItems();
    // A user may have taken the name before it came with Trainyard.
    builtIn.removeIf([&stored](const LibraryItem& item) { return stored.at(item.key()) != nullptr; });
    const auto environments = std::ranges::find(builtIn, LibraryKind::Environment, &LibraryItem::kind);
    m_library = {QList(builtIn.begin(), environments) + stored.items + QList(environments, builtIn.end())};
}

/// On a member's laptop, "This computer" would mean another.
void LibraryService::nameTheServer()
{
    for (LibraryItem& item : m_library.items) {
        if (item.kind == LibraryKind::Cluster || item.key() == ItemKey{LibraryKind::Environment, "host"}) {
            item.title = tr("The server");
            m_store.replace(item.key(), item);
        }
    }
}

void LibraryService::announce()
{
    m_database.onceSaved(this, [this] { emit changed(); });
}

Library LibraryService::seenBy(const Member& member) const
{
    Library seen{m_library.items, member.name};
    if (member.isSingleUser)
        return seen;
    seen.items.removeIf([&member](const LibraryItem& item) { return !member.sees(item); });
    // A member's own credential hides a shared one of its name.
    Library own = seen;
    own.items.removeIf([](const LibraryItem& item) { return !item.isPrivate(); });
    seen.items.removeIf([&own](const LibraryItem& item) { return !item.isPrivate() && own.at(item.key()); });
    return seen;
}

Result<LibraryItem> LibraryService::find(const Member& member, const ItemKey& key) const
{
    const Library seen = seenBy(member);
    if (!key.project.isEmpty() && !seen.find(LibraryKind::Project, key.project))
        return Error::at({{"project", seen.whyNotFound(LibraryKind::Project, key.project)}}, ErrorCode::NotFound);
    if (const LibraryItem* item = seen.find(key.kind, key.name, key.project))
        return *item;
    return Error{ErrorCode::NotFound, seen.whyNotFound(key.kind, key.name, key.project)};
}

ItemUses LibraryService::usesOf(const Member& member, const LibraryItem& item) const
{
    ItemUses uses = m_jobs.jobsUsing(storedKey(item), member.roles.keys());
    uses.items = seenBy(member).dependentsOf(item);
    return uses;
}

Result<Credential> LibraryService::reveal(const QString& name, const QString& project, const QString& member) const
{
    const LibraryItem* place = m_library.find(LibraryKind::Project, project);
    const Member user = m_accounts.isTeam()
                            ? Member{.name = member, .roles = {{place ? place->name : project, MemberRole::Viewer}}}
                            : Member::singleUser(member);
    LibraryItem item = TRY(find(user, {LibraryKind::Credential, name, project}));
    const std::optional<QByteArray> secret = m_vault.unseal(m_store.sealedSecret(storedKey(item)));
    if (!secret)
        return Error{
            ErrorCode::Storage,
            tr("The credential %1 was encrypted with a key that is gone. Enter its secret again.").arg(inQuotes(name))};
    item.credential.secret = QString::fromUtf8(*secret);
    return item.credential;
}

JobSpec LibraryService::sealedPartOf(const LibraryItem& item) const
{
    if (item.kind == LibraryKind::Credential)
        return {};
    return unsealSpec(m_store.sealedSecret(storedKey(item)), m_vault).value_or(JobSpec{});
}

LibraryItem LibraryService::unsealed(const LibraryItem& item) const
{
    const JobSpec part = partOfJob(item);
    if (checkUnmasked(part).isEmpty())
        return item;
    return withPartOfJob(item, unmasked(part, sealedPartOf(item)));
}

bool LibraryService::sealPlainSecrets()
{
    bool hasSealed = false;
    for (LibraryItem& item : m_library.items) {
        const JobSpec part = partOfJob(item);
        if (item.builtIn || masked(part) == part)
            continue;
        item = withPartOfJob(item, masked(part));
        m_store.replace(storedKey(item), item);
        m_store.setSealedSecret(storedKey(item), sealSpec(part, m_vault));
        hasSealed = true;
    }
    return hasSealed;
}

std::optional<QString> LibraryService::whyPinned(const LibraryItem& item) const
{
    if (item.key().isDefault())
        return tr("A job that names no other %1 needs this one.").arg(noun(item.kind));
    QStringList users;
    qint64 unnamed = 0;
    Library common = m_library;
    common.items.removeIf([&item](const LibraryItem& other) { return other.isPrivate() || isSizeOf(item, other); });
    for (const ItemKey& key : item.isPrivate() ? QList<ItemKey>() : common.dependentsOf(item))
        users << tr("the %1 %2").arg(noun(key.kind), inQuotes(key.name));
    // Other items were copied into their jobs. A credential is looked up whenever an attempt starts.
    if (item.kind == LibraryKind::Project || item.kind == LibraryKind::Credential
        || item.kind == LibraryKind::Cluster) {
        const ItemUses uses = m_jobs.jobsUsing(storedKey(item));
        unnamed = item.kind == LibraryKind::Project ? uses.jobCount - uses.jobs.size() : 0;
        for (const ItemUses::Use& job : uses.jobs) {
            if (item.kind == LibraryKind::Project || !hasEnded(job.status))
                users << tr("the job %1").arg(inQuotes(job.name));
        }
    }
    if (users.isEmpty() && item.kind == LibraryKind::Project && m_jobs.countDeleted(item.name) > 0)
        return tr("It has jobs in the trash. Delete those for good first (trainctl delete --purge).");
    if (users.isEmpty())
        return std::nullopt;
    return (item.kind == LibraryKind::Project ? tr("It holds %1.") : tr("It is used by %1."))
        .arg(listed(users, unnamed));
}

QList<FieldError> LibraryService::checkPlace(const Library& seen, const LibraryItem& item,
                                             const std::optional<LibraryItem>& old) const
{
    // Also with a shared credential that the member's own has hidden.
    const auto stored = std::ranges::find(m_library.items, storedKey(item), storedKey);
    if (const LibraryItem* other = stored != m_library.items.end() ? &*stored : seen.at(item.key());
        other && (!old || storedKey(*other) != storedKey(*old)))
        return {{"name", tr("The %1 %2 exists already.").arg(noun(item.kind), inQuotes(other->name))}};
    if (old && old->access.isCluster() && old->name != item.name)
        return {{"name", tr("It cannot be renamed, but it can have a title. Jobs and locations know it by its name.")}};
    const auto whereJobsAre = [](const ClusterAccess& access) {
        return std::tuple(access.engine, access.context, access.space, access.volume,
                          access.capabilities().usesVolumes ? access.workFolderOrDefault() : QString());
    };
    if (old && old->access.isCluster() && whereJobsAre(old->access) != whereJobsAre(item.access)
        && std::ranges::any_of(m_jobs.jobsUsing(storedKey(*old)).jobs,
                               [](const ItemUses::Use& job) { return !hasEnded(job.status); })) {
        QString field = "workFolder";
        if (old->access.space != item.access.space)
            field = "namespace";
        else if (old->access.context != item.access.context)
            field = "context";
        else if (old->access.volume != item.access.volume)
            field = "volume";
        else if (old->access.engine != item.access.engine)
            field = "engine";
        return {
            {field, tr("Its unfinished jobs would be out of sight. Let them end before you change where jobs go.")}};
    }
    const bool onlyWidens = old && old->name == item.name && item.project.isEmpty();
    const std::optional<QString> why = old && old->key() != item.key() && !onlyWidens ? whyPinned(*old) : std::nullopt;
    if (!why)
        return {};
    return {old->name != item.name
                ? FieldError{"name", tr("It cannot be renamed, but it can have a title. %1").arg(*why)}
                : FieldError{"project", tr("It cannot be moved to this project. %1").arg(*why)}};
}

/// Only paths that are new, so that an item can be edited while its disk is not mounted.
QList<FieldError> LibraryService::checkPaths(const Account& account, const LibraryItem& item,
                                             const std::optional<LibraryItem>& old) const
{
    const JobSpec before = old ? old->spec : JobSpec{};
    const JobSpec& spec = item.spec;
    const QString data = spec.dataSources().value(0).path;
    std::optional<QString> error;
    // What has a location on a cluster need not be on this computer at all, and is checked when a job uses it.
    const Environment earlier = before.environment.value_or(Environment{});
    if (item.kind == LibraryKind::Environment && spec.environment->kind
        && !isOnlyOnClusters(spec.environment->path, spec.environment->locations)
        && std::tie(spec.environment->kind, spec.environment->path) != std::tie(earlier.kind, earlier.path))
        error = environmentError(account, *spec.environment);
    if (item.kind == LibraryKind::Data && !data.isEmpty() && data != before.dataSources().value(0).path
        && !isOnlyOnClusters(data, spec.dataSources().first().locations))
        error = sourcePathError(account, data);
    if (error)
        return {{"path", *error}};
    if (!m_accounts.isTeam() && spec.code != before.code && spec.code.isFolder())
        error = pathError(account, spec.code.text());
    if (spec.workdir != before.workdir && !spec.workdir.isEmpty() && spec.workdir != noFolder && !spec.isOnCluster())
        error = pathError(account, spec.workdir);
    if (error)
        return {{spec.code.isEmpty() ? "workdir" : "code", *error}};
    return {};
}

Result<LibraryItem> LibraryService::prepare(const Member& member, LibraryItem item,
                                            const std::optional<LibraryItem>& old) const
{
    if (old && old->builtIn)
        return builtInRefusal(*old);
    if (old && item.revision != 0 && item.revision != old->revision)
        return Error{ErrorCode::Conflict,
                     tr("%1 has been changed since you opened it. Open it again.").arg(inQuotes(old->name))};

    if (m_accounts.isTeam() && item.kind == LibraryKind::Project && item.name == allProjects)
        return Error::at({{"name", tr("In a member's roles, “*” stands for all projects.")}});
    const Library seen = seenBy(member);
    const Account& account = m_accounts.named(member.account);
    if (!old && item.project.isEmpty() && isScoped(item.kind) && !member.isAdmin() && !member.whyNotWork()
        && (item.kind != LibraryKind::Credential || item.credential.shared))
        item.project = member.usualProject();
    if (const LibraryItem* project = seen.find(LibraryKind::Project, item.project))
        item.project = project->name;
    else if (!item.project.isEmpty() && !member.isAdmin())
        return Error::at({{"project", seen.whyNotFound(LibraryKind::Project, item.project)}});
    if (old && !old->owner.isEmpty())
        item.owner = old->owner;
    else if (member.isSingleUser)
        item.owner = QString();
    else
        item.owner = member.name;
    if (const std::optional<QString> why = whyNotSave(member, item, old))
        return Error{ErrorCode::Forbidden, *why};
    item.builtIn = false;
    identify(item, old);
    item.revision = old ? old->revision + 1 : 1;
    item.software = item.kind == LibraryKind::Environment ? softwareIn(account, *item.spec.environment) : QStringList();
    QList<FieldError> errors;
    if (Credential& credential = item.credential; item.kind == LibraryKind::Credential) {
        credential.type =
            credential.type.value_or(credential.username.isEmpty() ? CredentialType::Token : CredentialType::Password);
        credential.secret = credential.secret.trimmed(); // A pasted token brings a line break along.
        if (credential.secret.isEmpty() && !old)
            errors << FieldError{"secret", tr("Give the secret.")};
    }
    const QList<FieldError> place = checkPlace(seen, item, old);
    errors = checkItem(item, seen) + checkPaths(account, item, old) + errors;
    if (!errors.isEmpty() || !place.isEmpty())
        return Error::at(place + errors, errors.isEmpty() ? ErrorCode::Conflict : ErrorCode::Invalid);
    return item;
}

Result<LibraryItem> LibraryService::save(const Member& member, const LibraryItem& wanted,
                                         const std::optional<LibraryItem>& old)
{
    LibraryItem item = TRY(prepare(member, wanted, old));
    const QString secret = std::exchange(item.credential.secret, {});
    const JobSpec part = unmasked(partOfJob(item), old ? sealedPartOf(*old) : JobSpec{});
    item = withPartOfJob(item, masked(part));
    if (old) {
        m_store.replace(storedKey(*old), item);
        *std::ranges::find(m_library.items, storedKey(*old), storedKey) = item;
        if (old->kind == LibraryKind::Project && old->name != item.name)
            carryPrivateItems(old->name, item.name);
    } else {
        m_store.add(item);
        m_library.items << item;
    }
    if (item.kind != LibraryKind::Credential)
        m_store.setSealedSecret(storedKey(item), sealSpec(part, m_vault));
    else if (!secret.isEmpty())
        m_store.setSealedSecret(storedKey(item), m_vault.seal(secret.toUtf8()));
    announce();
    return item;
}

Result<LibraryItem> LibraryService::duplicate(const Member& member, const LibraryItem& original, const QString& name,
                                              const QString& project)
{
    LibraryItem copy = unsealed(original);
    copy.project = project;
    copy.title.clear();
    copy.rename(!name.isEmpty() ? name : seenBy(member).freeNameFor(copy.kind, original.name + "-copy", project));
    if (copy.kind == LibraryKind::Credential) {
        copy.credential = TRY(reveal(original.name, original.project, member.name));
        copy.credential.shared = false;
    }
    return save(member, copy);
}

Result<> LibraryService::remove(const Member& member, const LibraryItem& item)
{
    if (const std::optional<QString> why = member.whyNotChange(item))
        return Error{ErrorCode::Forbidden, *why};
    if (item.builtIn)
        return builtInRefusal(item);
    if (const std::optional<QString> why = whyPinned(item))
        return Error{ErrorCode::Conflict, tr("%1 cannot be deleted. %2").arg(inQuotes(item.name), *why)};
    m_store.remove(storedKey(item));
    for (const LibraryItem& size : std::as_const(m_library.items)) {
        if (isSizeOf(item, size))
            m_store.remove(storedKey(size));
    }
    m_library.items.removeIf([item](const LibraryItem& other) { return isSizeOf(item, other); });
    if (item.kind == LibraryKind::Project)
        carryPrivateItems(item.name, {});
    m_library.items.removeIf([key = storedKey(item)](const LibraryItem& other) { return storedKey(other) == key; });
    announce();
    return {};
}

/// No admin sees private items, so they follow their project to its new name, or go with it.
void LibraryService::carryPrivateItems(const QString& project, const QString& newName)
{
    const auto isInIt = [project](const LibraryItem& item) { return item.isPrivate() && item.project == project; };
    for (LibraryItem& item : m_library.items) {
        if (!isInIt(item))
            continue;
        const ItemKey before = storedKey(item);
        if (newName.isEmpty()) {
            m_store.remove(before);
        } else {
            item.project = newName;
            m_store.replace(before, item);
        }
    }
    m_library.items.removeIf(isInIt);
}

void LibraryService::refreshSoftware(const Account& account, const QString& owner)
{
    for (LibraryItem& item : m_library.items) {
        if (item.kind != LibraryKind::Environment || item.owner != owner || item.builtIn)
            continue;
        if (const QStringList software = softwareIn(account, *item.spec.environment); software != item.software) {
            item.software = software;
            m_store.replace(item.key(), item);
            announce();
        }
    }
}

QList<LibraryItem> LibraryService::discoverEnvironments(const Member& member)
{
    const Account& account = m_accounts.named(member.account);
    refreshSoftware(account, member.isSingleUser ? QString() : member.name);
    QList<LibraryItem> added;
    for (LibraryItem found : newEnvironments(account, seenBy(member))) {
        found.project = member.isSingleUser ? QString() : member.usualProject();
        if (const Result<LibraryItem> item = save(member, found))
            added << *item;
    }
    return added;
}

} // namespace ty::server
