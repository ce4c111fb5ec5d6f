#pragma once

#include "app/server/host/Accounts.h"
#include "app/server/library/Vault.h"
#include "app/server/storage/JobStore.h"
#include "app/server/storage/LibraryStore.h"

namespace ty::server {

/// The library, and what users can do to it. A change is durable only after the database's next commit.
class LibraryService : public QObject {
    Q_OBJECT

public:
    /// Fills a new library from what the computer has.
    LibraryService(Database& database, const JobStore& jobs, const Accounts& accounts, Vault vault,
                   const Machine& machine);

    const Library& library() const { return m_library; }
    const Vault& vault() const { return m_vault; }
    /// The item's part of a job with the values that it shows masked. Empty if it has none.
    JobSpec sealedPartOf(const LibraryItem& item) const;
    /// The item with those values in place of its masks.
    LibraryItem unsealed(const LibraryItem& item) const;
    /// For the items that store format 9 kept. Gives whether any had a secret.
    bool sealPlainSecrets();
    /// Without other projects' items, and other members' credentials.
    Library seenBy(const Member& member) const;
    /// The project's own item, or else the shared one.
    Result<LibraryItem> find(const Member& member, const ItemKey& key) const;
    ItemUses usesOf(const Member& member, const LibraryItem& item) const;
    /// With its secret, if this member may use it.
    Result<Credential> reveal(const QString& name, const QString& project, const QString& member) const;

    /// The item as it would be saved, in place of `old` if that is given.
    Result<LibraryItem> prepare(const Member& member, LibraryItem item,
                                const std::optional<LibraryItem>& old = {}) const;
    Result<LibraryItem> save(const Member& member, const LibraryItem& wanted,
                             const std::optional<LibraryItem>& old = {});
    /// Without a name, under a free one.
    Result<LibraryItem> duplicate(const Member& member, const LibraryItem& original, const QString& name,
                                  const QString& project);
    Result<> remove(const Member& member, const LibraryItem& item);
    /// Adds the environments on this computer that the library lacks, and gives those. Looks again at what is
    /// installed in the others.
    QList<LibraryItem> discoverEnvironments(const Member& member);

signals:
    void changed();

private:
    void load();
    void nameTheServer();
    void carryPrivateItems(const QString& project, const QString& newName);
    void announce();
    /// Of the environments that have this owner.
    void refreshSoftware(const Account& account, const QString& owner);
    QList<FieldError> checkPlace(const Library& seen, const LibraryItem& item,
                                 const std::optional<LibraryItem>& old) const;
    QList<FieldError> checkPaths(const Account& account, const LibraryItem& item,
                                 const std::optional<LibraryItem>& old) const;
    /// Why the item must keep its name and project, and cannot be deleted.
    std::optional<QString> whyPinned(const LibraryItem& item) const;

    Database& m_database;
    LibraryStore m_store;
    const JobStore& m_jobs;
    const Accounts& m_accounts;
    Vault m_vault;
    Library m_library;
};

} // namespace ty::server
