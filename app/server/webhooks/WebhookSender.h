#pragma once

#include "app/server/webhooks/TargetRule.h"

#include <QObject>
#include <QUrl>

#include <functional>

class QNetworkAccessManager;

namespace ty::server {

/// Makes single tries to hand a signed body to a receiver. It never blocks, and follows no redirect.
class WebhookSender : public QObject {
    Q_OBJECT

public:
    struct Letter {
        QString id;
        QUrl url;
        QByteArray body;
        QString secret; ///< "whsec_" and Base64, or any text.
    };
    struct Receipt {
        QString message;
        std::optional<int> statusCode;
        bool isFinal = false; ///< Another try would end the same.

        bool isDelivered() const { return statusCode >= 200 && statusCode < 300; }
    };
    using Done = std::function<void(const Receipt&)>;

    explicit WebhookSender(TargetRule rule) : m_rule(std::move(rule)) {}

    /// Calls back later, unless `owner` is gone by then.
    void send(const Letter& letter, QObject* owner, const Done& done);

    /// The `webhook-signature` header, as Standard Webhooks 1.0 defines it.
    static QByteArray signature(const Letter& letter, qint64 timestamp);

private:
    void post(const Letter& letter, const QHostAddress& checked, QObject* owner, const Done& done);

    TargetRule m_rule;
    QNetworkAccessManager* m_direct = nullptr;
    QNetworkAccessManager* m_proxied = nullptr;
};

} // namespace ty::server
