#pragma once

#include "app/server/jobs/lifecycle/JobRepository.h"
#include "app/server/library/LibraryService.h"
#include "app/server/storage/Outbox.h"
#include "app/server/webhooks/WebhookSender.h"

#include <QSet>
#include <QTimer>

namespace ty::server {

/// Puts a job's events into the outbox, in the transaction that stores them, and works the outbox off.
class WebhookService : public QObject {
    Q_OBJECT

public:
    WebhookService(Database& database, const JobStore& jobs, const JobRepository& repository,
                   const LibraryService& library, const TargetRule& rule);

    const Outbox& outbox() const { return m_outbox; }
    /// What signs this owner's deliveries, unless a webhook names a credential.
    QString keyOf(const QString& owner) const;
    /// One try, which is not stored.
    Result<> sendTest(const Webhook& webhook, const QString& owner, const QString& project, QObject* receiver,
                      const std::function<void(const Delivery&)>& done);

signals:
    void deliveriesChanged(const QString& job);

private:
    void noteStatus(const Job& job, JobStatus before);
    void noteEpochs(const Job& job);
    void announce(const Job& stored, WebhookEvent event, std::optional<qint64> epoch = {});
    void afterStoring(const QString& job);
    Result<WebhookSender::Letter> letterFor(const Parcel& parcel) const;
    void sendDue();
    void settle(Parcel parcel, const WebhookSender::Receipt& receipt);

    Database& m_database;
    const JobStore& m_jobs;
    const LibraryService& m_library;
    Outbox m_outbox;
    WebhookSender m_sender;
    QSet<QString> m_busy; ///< The addresses that have a try under way.
    QTimer m_timer;
};

} // namespace ty::server
