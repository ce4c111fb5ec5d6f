#pragma once

#include "app/server/storage/Database.h"
#include "models/domain/job/Job.h"
#include "models/domain/library/LibraryItem.h"
#include "models/wire/Wire.h"

#include <stdexcept>

namespace ty::server {

/// The values for `kind`, `name` and `project`.
inline QVariantList columnsOf(const ItemKey& key)
{
    return {keyOf(key.kind), key.name, key.project};
}

/// What an item is stored under. Several members can each have a credential of their own by one name.
inline ItemKey storedKey(const LibraryItem& item)
{
    return {item.kind, item.name, item.isPrivate() ? item.project + '\n' + item.owner : item.project};
}

/// Reads the first column of each row as JSON. Throws on a damaged one, which must not pass for absent.
template <class T>
QList<T> storedDocuments(const QList<Database::Row>& rows)
{
    QList<T> values;
    for (const Database::Row& row : rows) {
        Result<T> value = fromJson<T>(row[0].toByteArray());
        if (!value)
            throw std::runtime_error("a stored record is damaged. " + value.error().message.toStdString());
        values << std::move(*value);
    }
    return values;
}

/// The rows are one more than `limit` if a page follows, and have the cursor in their second column.
inline std::optional<QString> nextCursorOf(const QList<Database::Row>& rows, qsizetype limit)
{
    return rows.size() > limit ? std::optional(rows[limit - 1][1].toString()) : std::nullopt;
}

template <class T>
Page<T> storedPage(const QList<Database::Row>& rows, qsizetype limit)
{
    return {storedDocuments<T>(rows.mid(0, limit)), nextCursorOf(rows, limit)};
}

} // namespace ty::server
