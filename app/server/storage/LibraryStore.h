#pragma once

#include "app/server/storage/Database.h"
#include "models/domain/library/Library.h"

namespace ty::server {

/// The table of library items. Reads throw if the database is damaged.
class LibraryStore {
public:
    explicit LibraryStore(Database& database) : m_database(database) {}

    QList<LibraryItem> all() const;
    void add(const LibraryItem& item);
    /// The item keeps its secret, and the jobs that have used it, under a new name too.
    void replace(const ItemKey& old, const LibraryItem& item);
    void remove(const ItemKey& key);

    QByteArray sealedSecret(const ItemKey& key) const;
    void setSealedSecret(const ItemKey& key, const QByteArray& sealed);

private:
    Database& m_database;
};

} // namespace ty::server
