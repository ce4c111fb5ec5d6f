#include "app/server/access/MemberStore.h"

#include "app/server/storage/StoredDocument.h"
#include "models/core/Text.h"

namespace ty::server {

MemberStore::MemberStore(Database& database, const Accounts& accounts)
    : m_database(database), m_accounts(accounts), m_serverAdmin(Member::singleUser(accounts.own().name()))
{
    if (accounts.isTeam())
        m_serverAdmin = {.name = m_serverAdmin.name, .roles = m_serverAdmin.roles};
    connect(&database, &Database::rolledBack, this, &MemberStore::load);
    load();
}

void MemberStore::load()
{
    m_members.clear();
    for (const Member& member : storedDocuments<Member>(m_database.read("SELECT document FROM members")))
        m_members.insert(member.name.toCaseFolded(), member);
}

QList<Member> MemberStore::list() const
{
    return m_accounts.isTeam() ? m_members.values() : QList{m_serverAdmin};
}

std::optional<Member> MemberStore::find(const QString& name) const
{
    if (!m_accounts.isTeam()) // Its tokens stay good if the user's account is renamed.
        return m_serverAdmin;
    const QString key = name.trimmed().normalized(QString::NormalizationForm_C).toCaseFolded();
    if (m_members.contains(key))
        return m_members[key];
    return key == m_serverAdmin.name.toCaseFolded() ? std::optional(m_serverAdmin) : std::nullopt;
}

std::optional<QString> MemberStore::whyNotStart(const Job& job) const
{
    const Member owner = find(job.owner).value_or(Member{});
    if (owner.isSingleUser
        || (owner.account == job.account && owner.roleIn(job.spec.project) >= MemberRole::Researcher))
        return std::nullopt;
    return tr("Stopped while it waited, since an admin has changed what %1 may do.").arg(job.owner);
}

Result<Member> MemberStore::prepare(Member member, const std::optional<Member>& old, const Library& library) const
{
    if (!old && find(member.name))
        return Error::at({{"name", tr("There is already a member named %1.").arg(inQuotes(member.name))}},
                         ErrorCode::Conflict);
    QList<FieldError> errors;
    if (old && member.name != old->name)
        errors << FieldError{"name", tr("A member cannot be renamed, since jobs and the audit log bear the name.")};

    const QMap<QString, MemberRole> wanted = std::exchange(member.roles, {});
    for (const auto& [name, role] : wanted.asKeyValueRange()) {
        if (const LibraryItem* project = library.find(LibraryKind::Project, name); project || name == allProjects)
            member.roles.insert(project ? project->name : name, role);
        else
            errors << FieldError{"roles." + name, library.whyNotFound(LibraryKind::Project, name)};
    }

    if (!member.account.isEmpty() && member.account != old.value_or(Member{}).account) {
        const auto other = std::ranges::find(m_members, member.account, &Member::account);
        const Account& account = m_accounts.named(member.account);
        const QList<Database::Row> earlier =
            m_database.read("SELECT json_extract(summary, '$.owner') AS owner FROM jobs WHERE iif(json_valid(document) "
                            "AND json_valid(summary), json_extract(document, "
                            "'$.account') = ? AND owner != ?, 0) LIMIT 1",
                            {member.account, member.name});
        if (other != m_members.end())
            errors << FieldError{"account", tr("It is the account of %1 already.").arg(other->name)};
        else if (!earlier.isEmpty())
            errors << FieldError{
                "account",
                tr("It holds jobs of %1, which its new member could read. Delete those first, also from the trash.")
                    .arg(earlier[0][0].toString())};
        else if (const Result<> works = m_accounts.prepare(account); !works)
            errors << FieldError{"account", works.error().message};
        else if (!account.inspect(account.home()).isWritable)
            errors << FieldError{"account",
                                 tr("It has no home folder that it can write to, at %1.").arg(account.home())};
    }
    return errors.isEmpty() ? Result(member) : Error::at(errors);
}

void MemberStore::save(const Member& member)
{
    m_database.write("INSERT INTO members (name, document) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET document = ?2",
                     {member.name, toJson(member)});
    const Member before = std::exchange(m_members[member.name.toCaseFolded()], member);
    m_database.onceSaved(this, [this, before, member] { emit changed(before, member); });
}

void MemberStore::renameProject(const QString& before, const QString& after)
{
    for (Member member : m_members.values()) {
        if (before == after || !member.roles.contains(before))
            continue;
        if (const MemberRole role = member.roles.take(before); !after.isEmpty())
            member.roles.insert(after, role);
        save(member);
    }
}

QByteArray MemberStore::passwordHash(const QString& name) const
{
    return m_database.readValue("SELECT password FROM members WHERE name = ?", {name}).toByteArray();
}

void MemberStore::setPasswordHash(const QString& name, const QByteArray& hash)
{
    m_database.write("UPDATE members SET password = ? WHERE name = ?", {hash, name});
}

} // namespace ty::server
