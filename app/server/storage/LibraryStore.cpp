#include "app/server/storage/LibraryStore.h"

#include "app/server/storage/StoredDocument.h"

namespace ty::server {

QList<LibraryItem> LibraryStore::all() const
{
    return storedDocuments<LibraryItem>(m_database.read("SELECT document FROM library ORDER BY number"));
}

void LibraryStore::add(const LibraryItem& item)
{
    m_database.write("INSERT INTO library (kind, name, project, document) VALUES (?, ?, ?, ?)",
                     columnsOf(storedKey(item)) << toJson(item));
}

void LibraryStore::replace(const ItemKey& old, const LibraryItem& item)
{
    m_database.write(
        "UPDATE library SET name = ?4, project = ?5, document = ?6 WHERE kind = ?1 AND name = ?2 AND project = ?3",
        columnsOf(old) << item.name << storedKey(item).project << toJson(item));
    if (old != storedKey(item))
        m_database.write(
            "UPDATE OR REPLACE job_uses SET name = ?4, project = ?5 WHERE kind = ?1 AND name = ?2 AND project = ?3",
            columnsOf(old) << item.name << storedKey(item).project);
}

void LibraryStore::remove(const ItemKey& key)
{
    m_database.write("DELETE FROM library WHERE kind = ? AND name = ? AND project = ?", columnsOf(key));
    m_database.write("DELETE FROM job_uses WHERE kind = ? AND name = ? AND project = ?", columnsOf(key));
}

QByteArray LibraryStore::sealedSecret(const ItemKey& key) const
{
    return m_database
        .readValue("SELECT secret FROM library WHERE kind = ? AND name = ? AND project = ?", columnsOf(key))
        .toByteArray();
}

void LibraryStore::setSealedSecret(const ItemKey& key, const QByteArray& sealed)
{
    m_database.write("UPDATE library SET secret = ?4 WHERE kind = ?1 AND name = ?2 AND project = ?3",
                     columnsOf(key) << QString::fromLatin1(sealed));
}

} // namespace ty::server
