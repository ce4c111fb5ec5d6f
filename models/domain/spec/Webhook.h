#pragma once

#include "models/core/Keys.h"
#include "models/core/Result.h"
#include "models/core/Units.h"

namespace ty {

enum class WebhookEvent { JobStarted, EpochCompleted, JobCompleted, JobFailed };
constexpr auto enumKeys(WebhookEvent)
{
    return std::array{"job_started", "epoch_completed", "job_completed", "job_failed"};
}

struct Webhook {
    QString url;
    QList<WebhookEvent> events; ///< None means all.
    QString credential;         ///< Its secret signs, in place of the owner's key.

    bool wants(WebhookEvent event) const { return events.isEmpty() || events.contains(event); }
    bool operator==(const Webhook&) const = default;
};

enum class DeliveryState { Pending, Delivered, Failed };
constexpr auto enumKeys(DeliveryState)
{
    return std::array{"pending", "delivered", "failed"};
}

/// One event on its way to one receiver.
struct Delivery {
    QString id;
    QString url;
    QString event; ///< A WebhookEvent's key, or "test".
    int attempt = 0;
    std::optional<qint64> epoch;
    Time createdAt;
    DeliveryState state = DeliveryState::Pending;
    int tries = 0;
    std::optional<int> statusCode;
    QString message; ///< How the last try went.
    std::optional<Time> nextTryAt;

    /// "epoch_completed 3"
    QString subject() const { return epoch ? event + ' ' + QString::number(*epoch) : event; }
    bool operator==(const Delivery&) const = default;
};

struct WebhookKey {
    QString key;
};

std::optional<QString> webhookUrlError(const QString& url);
QList<FieldError> checkWebhooks(const QList<Webhook>& webhooks);

} // namespace ty
