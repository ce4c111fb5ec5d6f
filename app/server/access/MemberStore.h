#pragma once

#include "app/server/host/Accounts.h"
#include "app/server/storage/Database.h"
#include "models/domain/library/Library.h"

namespace ty::server {

/// The members of a team server, or the one of a personal server.
class MemberStore : public QObject {
    Q_OBJECT

public:
    MemberStore(Database& database, const Accounts& accounts);

    /// Whoever has server.json. On a team server they are an admin who can run nothing, and are not listed.
    const Member& serverAdmin() const { return m_serverAdmin; }
    QList<Member> list() const;
    /// Letter case is ignored.
    std::optional<Member> find(const QString& name) const;

    /// Why a job's owner may no longer have it started.
    std::optional<QString> whyNotStart(const Job& job) const;

    /// The member as they would be saved, in place of `old` if that is given.
    Result<Member> prepare(Member member, const std::optional<Member>& old, const Library& library) const;
    void save(const Member& member);
    /// The roles in a project follow its new name. With none, they go.
    void renameProject(const QString& before, const QString& after);

    QByteArray passwordHash(const QString& name) const;
    void setPasswordHash(const QString& name, const QByteArray& hash);

signals:
    /// Once it is stored. A new member was nobody before.
    void changed(const ty::Member& before, const ty::Member& after);

private:
    void load();

    Database& m_database;
    const Accounts& m_accounts;
    Member m_serverAdmin;
    QMap<QString, Member> m_members; ///< By the name in folded case.
};

} // namespace ty::server
