#include "app/server/storage/Outbox.h"

#include "app/server/storage/StoredDocument.h"
#include "models/domain/spec/Secrets.h"

namespace ty::server {
namespace {

QVariant nextTryOf(const Delivery& delivery)
{
    return delivery.nextTryAt ? QVariant(toEpochMs(*delivery.nextTryAt)) : QVariant();
}

} // namespace

void Outbox::add(const Parcel& parcel)
{
    const Delivery& delivery = parcel.delivery;
    m_database.write("INSERT INTO deliveries (id, job, attempt, epoch, url, next_try, owner, project, credential, "
                     "body, document, sealed_url) "
                     "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                     {delivery.id, parcel.job, delivery.attempt, delivery.epoch.value_or(0), delivery.url,
                      nextTryOf(delivery), parcel.owner, parcel.project, parcel.credential, parcel.body,
                      toJson(delivery), parcel.sealedAddress});
}

void Outbox::update(const Parcel& parcel)
{
    m_database.write(
        "UPDATE deliveries SET next_try = ?1, document = ?2, body = iif(?1 IS NULL, '', body) WHERE id = ?3",
        {nextTryOf(parcel.delivery), toJson(parcel.delivery), parcel.delivery.id});
    forget(parcel.job);
}

void Outbox::forget(const QString& job)
{
    m_database.write(
        "DELETE FROM deliveries WHERE NOT EXISTS (SELECT 1 FROM jobs WHERE id = ?1) AND job = ?1 AND next_try IS NULL",
        {job});
}

void Outbox::maskAddress(const QString& job, const QString& url, const QByteArray& sealed)
{
    m_database.write("UPDATE deliveries SET url = ?3, sealed_url = ?4, document = json_set(document, '$.url', ?3) "
                     "WHERE job = ?1 AND url = ?2",
                     {job, url, maskedAddress(url), sealed});
}

QList<std::pair<QString, QString>> Outbox::plainAddresses() const
{
    QList<std::pair<QString, QString>> addresses;
    for (const Database::Row& row : m_database.read("SELECT DISTINCT job, url FROM deliveries WHERE sealed_url = ''"))
        addresses.emplace_back(row[0].toString(), row[1].toString());
    return addresses;
}

QList<Parcel> Outbox::due(Time at) const
{
    QList<Parcel> parcels;
    for (const Database::Row& row : m_database.read(
             "SELECT document, job, owner, project, credential, body, min(number), sealed_url FROM deliveries "
             "WHERE next_try <= ? GROUP BY url ORDER BY 7",
             {toEpochMs(at)})) {
        for (const Delivery& delivery : storedDocuments<Delivery>({row}))
            parcels << Parcel{delivery,          row[1].toString(),    row[2].toString(),   row[3].toString(),
                              row[4].toString(), row[5].toByteArray(), row[7].toByteArray()};
    }
    return parcels;
}

std::optional<Time> Outbox::nextDueAfter(Time at) const
{
    const auto rows = m_database.read("SELECT next_try FROM deliveries WHERE next_try > ? ORDER BY next_try LIMIT 1",
                                      {toEpochMs(at)});
    return rows.isEmpty() ? std::nullopt : std::optional(fromEpochMs(rows[0][0].toLongLong()));
}

Page<Delivery> Outbox::list(const QString& job, qint64 before, int limit) const
{
    const QList<Database::Row> rows = m_database.read(
        "SELECT document, number FROM deliveries WHERE job = ? AND number < ? ORDER BY number DESC LIMIT ?",
        {job, before, limit + 1});
    return storedPage<Delivery>(rows, limit);
}

qint64 Outbox::lastEpoch(const QString& job, int sinceAttempt) const
{
    return m_database
        .readValue(
            "SELECT epoch FROM deliveries WHERE job = ? AND attempt >= ? AND epoch > 0 ORDER BY number DESC LIMIT 1",
            {job, sinceAttempt})
        .toLongLong();
}

} // namespace ty::server
