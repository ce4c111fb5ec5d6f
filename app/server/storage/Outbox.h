#pragma once

#include "app/server/storage/Database.h"
#include "models/domain/job/Job.h"
#include "models/domain/spec/Webhook.h"

namespace ty::server {

/// A delivery, with all that it takes to send it after its job is gone.
struct Parcel {
    Delivery delivery;
    QString job;
    QString owner;
    QString project;
    QString credential;
    QByteArray body;
    QByteArray sealedAddress; ///< The delivery's is masked.
};

/// The table of webhook deliveries.
class Outbox {
public:
    explicit Outbox(Database& database) : m_database(database) {}

    void add(const Parcel& parcel);
    void update(const Parcel& parcel);
    /// Those of a job that is gone, once they have been dealt with.
    void forget(const QString& job);

    /// Masks an address in the job's deliveries that store format 9 kept.
    void maskAddress(const QString& job, const QString& url, const QByteArray& sealed);
    /// The job and the address of each such delivery.
    QList<std::pair<QString, QString>> plainAddresses() const;

    /// For each receiver, the oldest that is due.
    QList<Parcel> due(Time at) const;
    std::optional<Time> nextDueAfter(Time at) const;
    /// Newest first.
    Page<Delivery> list(const QString& job, qint64 before, int limit) const;
    /// The highest epoch that has been announced since this attempt, or 0.
    qint64 lastEpoch(const QString& job, int sinceAttempt) const;

private:
    Database& m_database;
};

} // namespace ty::server
