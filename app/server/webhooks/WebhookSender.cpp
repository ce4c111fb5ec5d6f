#include "app/server/webhooks/WebhookSender.h"

#include "models/core/Units.h"

#include <QCryptographicHash>
#include <QDateTime>
#include <QHostInfo>
#include <QMessageAuthenticationCode>
#include <QNetworkAccessManager>
#include <QNetworkProxy>
#include <QNetworkReply>
#include <QTimer>

namespace ty::server {
namespace {

constexpr Duration receiverTimeout = std::chrono::seconds(10);

WebhookSender::Receipt receiptFor(const QNetworkReply& reply)
{
    const int code = reply.attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
    if (code == 0 && reply.error() == QNetworkReply::OperationCanceledError)
        return {WebhookSender::tr("The receiver did not answer within %1.").arg(formatDuration(receiverTimeout))};
    if (code == 0)
        return {WebhookSender::tr("The receiver could not be reached: %1.")
                    .arg(reply.errorString().replace(reply.url().toString(), reply.url().host()))};
    if (code >= 300 && code < 400)
        return {WebhookSender::tr("The receiver answered %1, and redirects are not followed.").arg(code), code, true};
    return {WebhookSender::tr("The receiver answered %1.").arg(code), code, code == 410};
}

} // namespace

QByteArray WebhookSender::signature(const Letter& letter, qint64 timestamp)
{
    const QByteArray secret = letter.secret.toUtf8();
    const QByteArray key = secret.startsWith("whsec_") ? QByteArray::fromBase64(secret.sliced(6)) : secret;
    const QByteArray text = letter.id.toUtf8() + '.' + QByteArray::number(timestamp) + '.' + letter.body;
    return "v1," + QMessageAuthenticationCode::hash(text, key, QCryptographicHash::Sha256).toBase64();
}

void WebhookSender::send(const Letter& letter, QObject* owner, const Done& done)
{
    if (!m_rule.guardsPrivate) {
        post(letter, {}, owner, done);
        return;
    }
    const auto check = [=, this](QList<QHostAddress> addresses) {
        for (const QHostAddress& address : std::as_const(addresses)) {
            if (const std::optional<QString> refusal = m_rule.refusal(letter.url.host(), address)) {
                done({*refusal, std::nullopt, true});
                return;
            }
        }
        std::ranges::stable_sort(addresses, {}, &QHostAddress::protocol); // IPv4 first, which every network has.
        if (addresses.isEmpty())
            done({tr("The host %1 was not found.").arg(letter.url.host())});
        else
            post(letter, addresses.first(), owner, done);
    };
    if (const QHostAddress literal(letter.url.host()); !literal.isNull())
        QTimer::singleShot(0, owner, [=] { check({literal}); });
    else
        QHostInfo::lookupHost(letter.url.host(), owner, [check](const QHostInfo& host) { check(host.addresses()); });
}

/// Goes to the address that was checked, if one was, since a second look-up could give another.
void WebhookSender::post(const Letter& letter, const QHostAddress& checked, QObject* owner, const Done& done)
{
    const QString host = letter.url.host(QUrl::FullyEncoded);
    const bool isDirect = !checked.isNull() || host == "localhost" || QHostAddress(host).isLoopback();
    QNetworkAccessManager*& network = isDirect ? m_direct : m_proxied;
    if (!network) {
        network = new QNetworkAccessManager(this);
        network->setProxy(isDirect ? QNetworkProxy::NoProxy : QNetworkProxy::DefaultProxy);
    }

    QNetworkRequest request(letter.url);
    if (QUrl pinned = letter.url; !checked.isNull()) {
        pinned.setHost(checked.toString());
        request.setUrl(pinned);
        request.setRawHeader("Host", letter.url.authority(QUrl::FullyEncoded).toUtf8());
        request.setPeerVerifyName(host);
    }
    const qint64 timestamp = QDateTime::currentSecsSinceEpoch();
    request.setAttribute(QNetworkRequest::RedirectPolicyAttribute, QNetworkRequest::ManualRedirectPolicy);
    request.setAttribute(QNetworkRequest::CookieSaveControlAttribute, QNetworkRequest::Manual);
    request.setAttribute(QNetworkRequest::Http2AllowedAttribute, false);
    request.setRawHeader("Content-Type", "application/json");
    request.setRawHeader("User-Agent", "Trainyard/" TRAINYARD_VERSION);
    request.setRawHeader("webhook-id", letter.id.toUtf8());
    request.setRawHeader("webhook-timestamp", QByteArray::number(timestamp));
    request.setRawHeader("webhook-signature", signature(letter, timestamp));

    QNetworkReply* reply = network->post(request, letter.body);
    // Only the status counts, and a body could be endless.
    connect(reply, &QNetworkReply::readyRead, reply, &QNetworkReply::abort, Qt::QueuedConnection);
    QTimer::singleShot(receiverTimeout, reply, &QNetworkReply::abort);
    connect(reply, &QNetworkReply::finished, owner, [reply, done] { done(receiptFor(*reply)); });
    connect(reply, &QNetworkReply::finished, reply, &QObject::deleteLater);
}

} // namespace ty::server
