#include "app/server/host/Accounts.h"

#include "app/server/host/MemberAccount.h"
#include "app/server/host/Secret.h"
#include "models/core/Text.h"

#include <QDir>

#include <pwd.h>

namespace ty::server {

Accounts::Accounts(const DataFolder& data, const QString& programFolder, bool isTeam)
    : m_data(data), m_helper(programFolder + "/trainyard-helper"), m_isTeam(isTeam),
      m_own(data, programFolder + "/trainyard-runner")
{
}

const Account& Accounts::named(const QString& name) const
{
    if (!m_isTeam)
        return m_own;
    const std::scoped_lock lock(m_mutex);
    const Account*& account = m_byName[name];
    // An account that was missing may have been made since.
    if (!account || (account->home().isEmpty() && !MemberAccount(name, m_data, m_helper).home().isEmpty()))
        account = m_made.emplace_back(std::make_unique<MemberAccount>(name, m_data, m_helper)).get();
    return *account;
}

const Account& Accounts::ownerOf(const QString& path) const
{
    struct stat status = {};
    if (!m_isTeam || ::lstat(path.toUtf8(), &status) != 0)
        return named({});
    const std::scoped_lock lock(m_mutex);
    if (m_namesAreFresh.hasExpired()) {
        m_names.clear();
        m_namesAreFresh.setRemainingTime(std::chrono::seconds(1));
    }
    QString& name = m_names[status.st_uid];
    if (name.isEmpty()) {
        passwd entry = {};
        passwd* found = nullptr;
        std::vector<char> room(64 * KiB);
        ::getpwuid_r(status.st_uid, &entry, room.data(), room.size(), &found);
        name = found ? QString::fromUtf8(entry.pw_name) : QString();
    }
    return named(name);
}

QList<const Account*> Accounts::all() const
{
    if (!m_isTeam)
        return {&m_own};
    QList<const Account*> accounts;
    for (const QFileInfo& folder : QDir(m_data.members()).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot)) {
        if (const Account& account = ownerOf(folder.filePath()); account.name() == folder.fileName())
            accounts << &account;
    }
    return accounts;
}

Result<> Accounts::prepare(const Account& account) const
{
    if (const std::optional<QString> error = account.error())
        return Error{account.isResting() ? ErrorCode::Storage : ErrorCode::Forbidden, *error};
    return m_isTeam ? claimFolder(account, account.storage().path) : Result<>();
}

Result<> Accounts::claimFolder(const Account& account, const QString& path) const
{
    // Another account may have taken the name. The folder above is the server's, so that can move it aside.
    if (struct stat status = {}; ::lstat(path.toUtf8(), &status) == 0 && !ownerOf(path).name().isEmpty()
                                 && ownerOf(path).name() != account.name())
        ::rename(path.toUtf8(), (path + ".foreign-" + newSecret().left(8)).toUtf8());
    if (!account.makeFolders(path, 0700) || ownerOf(path).name() != account.name()) {
        const QString cause = fromUtf8(sys::lastErrorText());
        return Error{ErrorCode::Storage,
                     account.error().value_or(Tr::tr("%1 could not be made: %2.").arg(path, cause))};
    }
    return {};
}

} // namespace ty::server
