#pragma once

#include "app/common/protocol/SecretCopy.h"
#include "app/server/host/Account.h"
#include "models/core/Background.h"

#include <map>

namespace ty::server {

/// Copies trees from one account to another, with their modes, times, links and holes. Any bytes may be in a name. A
/// running job may change the source meanwhile, and nothing that its account says can make the copy leave its place.
class TreeCopy {
public:
    struct Place {
        const Account& account;
        std::string path;

        Place operator/(const std::string& name) const { return {account, path + '/' + name}; }
    };

    TreeCopy(std::function<void(qint64 bytes)> copied, const Cancelled& cancelled)
        : m_copied(std::move(copied)), m_cancelled(cancelled)
    {
    }

    /// Leaves out the entry `except` of the folder itself. Throws std::system_error if the copy cannot be written.
    void copy(const Place& from, const Place& to, const std::string& except = {});
    /// From now on, copies of these files are left out.
    void leaveOutCopiesOf(run::SecretFileContents secrets) { m_secretFiles = std::move(secrets); }
    /// Links to a full path in one of the folders `before` will lead to the same place in `after`.
    void redirectLinks(const QStringList& before, const QString& after);
    /// What could not be read, each with its cause.
    const QStringList& unread() const { return m_unread; }

private:
    void copyFolder(const Place& from, const Place& to, const std::string& except);
    bool copyFile(const Place& from, const Place& to, const struct stat& status);
    void noteUnread(const Place& from, int error);

    std::function<void(qint64)> m_copied;
    const Cancelled& m_cancelled;
    std::map<std::tuple<dev_t, ino_t, std::time_t>, std::string> m_copies; ///< Of the files that have several names.
    std::map<std::string, std::string> m_movedFolders;
    run::SecretFileContents m_secretFiles;
    QStringList m_unread;
};

} // namespace ty::server
