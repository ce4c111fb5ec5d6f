#pragma once

#include "app/server/host/Account.h"
#include "models/domain/access/Member.h"

#include <QDeadlineTimer>

#include <map>
#include <mutex>

namespace ty::server {

/// Who does something, and the account as which it is done.
struct Actor {
    Member member;
    const Account& account;
};

/// The accounts that jobs run as. On a personal server every look-up gives the user's own, and on a team server none
/// ever does. Any thread may call it, and an account lasts as long as this.
class Accounts {
public:
    Accounts(const DataFolder& data, const QString& programFolder, bool isTeam);

    bool isTeam() const { return m_isTeam; }
    /// The server's own, which runs nothing on a team server.
    const Account& own() const { return m_own; }
    const Account& named(const QString& name) const;
    /// Whoever owns this entry of a folder that members share. Only they can have put it there.
    const Account& ownerOf(const QString& path) const;
    /// Those that have a storage folder.
    QList<const Account*> all() const;

    /// Makes sure that the account works, and has its storage folder.
    Result<> prepare(const Account& account) const;
    /// Makes a folder that only the account can enter, in one that members share.
    Result<> claimFolder(const Account& account, const QString& path) const;

private:
    DataFolder m_data;
    QString m_helper;
    bool m_isTeam;
    PersonalAccount m_own;
    mutable std::recursive_mutex m_mutex;
    mutable std::map<QString, const Account*> m_byName;
    mutable std::map<uid_t, QString> m_names;
    mutable QDeadlineTimer m_namesAreFresh{0}; ///< An id can pass to another account.
    mutable std::vector<std::unique_ptr<Account>> m_made;
};

} // namespace ty::server
