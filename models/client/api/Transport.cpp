#include "models/client/api/Transport.h"

#include "models/core/Text.h"
#include "models/domain/access/Access.h"
#include "models/wire/Wire.h"

#include <QFile>
#include <QNetworkProxy>
#include <QNetworkReply>
#include <QPointer>
#include <QSslConfiguration>

namespace ty {
namespace {

int statusOf(const QNetworkReply& reply)
{
    return reply.attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
}

constexpr auto untrustedProperty = "untrusted";
constexpr auto pinnedProperty = "pinned";

Result<> outcomeOf(QNetworkReply& reply)
{
    const QString server = reply.url().toString(QUrl::RemovePath | QUrl::RemoveQuery | QUrl::RemoveUserInfo);
    if (const QString fingerprint = reply.property(untrustedProperty).toString(); !fingerprint.isEmpty())
        return Error{ErrorCode::Untrusted,
                     (reply.property(pinnedProperty).toBool()
                          ? Tr::tr("The certificate of %1 is not the one that you trusted. If an admin has replaced "
                                   "it, sign in again. Its fingerprint is %2.")
                          : Tr::tr("The certificate of %1 is not trusted here. Its fingerprint is %2."))
                         .arg(server, fingerprint),
                     {{"fingerprint", fingerprint}}};
    if (statusOf(reply) >= 300) {
        return problemFromJson(reply.readAll())
            .value_or(Error{
                ErrorCode::Unreachable,
                Tr::tr("%1 does not answer like a Trainyard server (HTTP %2).").arg(server).arg(statusOf(reply))});
    }
    if (reply.error() == QNetworkReply::OperationCanceledError)
        return Error{ErrorCode::Unreachable, Tr::tr("The server at %1 does not answer.").arg(server)};
    if (reply.error() != QNetworkReply::NoError)
        return Error{ErrorCode::Unreachable,
                     Tr::tr("The server at %1 cannot be reached: %2.").arg(server, reply.errorString())};
    return {};
}

} // namespace

Transport::Transport(ServerLocator locator) : m_locator(std::move(locator))
{
    const QString host = m_locator.remote ? QUrl(m_locator.remote->url).host() : "localhost";
    if (isLoopbackHost(host))
        m_network.setProxy(QNetworkProxy::NoProxy);
    m_network.setRedirectPolicy(QNetworkRequest::ManualRedirectPolicy);
    QObject::connect(&m_network, &QNetworkAccessManager::finished, &m_network, [this](const QNetworkReply* reply) {
        if (reply->hasRawHeader("Trainyard-Version"))
            m_serverRelease = QString::fromLatin1(reply->rawHeader("Trainyard-Version"));
        else if (statusOf(*reply) == 200) // The only release that does not name itself.
            m_serverRelease = "0.1.0";
    });
    QObject::connect(&m_network, &QNetworkAccessManager::sslErrors, &m_network,
                     [this](QNetworkReply* reply, const QList<QSslError>& errors) {
                         const QSslCertificate shown = reply->sslConfiguration().peerCertificate();
                         reply->setProperty(pinnedProperty,
                                            m_locator.remote && !m_locator.remote->fingerprint.isEmpty());
                         // These errors alone, each of which names its certificate. Without a list, Qt goes on ignoring
                         // all errors when it connects again, whoever answers then.
                         if (trusts(shown))
                             reply->ignoreSslErrors(errors);
                         else if (!shown.isNull())
                             reply->setProperty(untrustedProperty, fingerprintOf(shown.toDer()));
                     });
}

bool Transport::trusts(const QSslCertificate& certificate) const
{
    const Result<ServerAddress> server = m_locator.find();
    return server && !certificate.isNull() && sameFingerprint(server->fingerprint, fingerprintOf(certificate.toDer()));
}

QString Transport::certificateIn(const Error& error)
{
    return error.code == ErrorCode::Untrusted ? error.fields.value(0).message : QString();
}

Result<QNetworkRequest> Transport::address(const ApiRequest& request) const
{
    const ServerAddress server = TRY(m_locator.find());
    QByteArray url = server.url.toUtf8() + "/api/v1" + QUrl::toPercentEncoding(request.path, "/");
    for (char separator = '?'; const auto& [name, value] : request.query)
        url += std::exchange(separator, '&') + name.toUtf8() + '=' + QUrl::toPercentEncoding(value);
    QNetworkRequest addressed(QUrl::fromEncoded(url));
    addressed.setRawHeader("Authorization", "Bearer " + server.token.toUtf8());
    if (request.method != "GET" && request.method != "DELETE")
        addressed.setRawHeader("Content-Type", request.bodyFile.isEmpty() ? "application/json" : "application/x-tar");
    for (const auto& [name, value] : request.headers)
        addressed.setRawHeader(name, value);
    addressed.setAttribute(QNetworkRequest::Http2AllowedAttribute, false);
    addressed.setTransferTimeout(static_cast<int>(request.timeout.count()));
    return addressed;
}

Call<> Transport::stream(const ApiRequest& request, const Sink& sink)
{
    return Call<>([this, request, sink](QObject* owner, const Call<>::Done& done) {
        const Result<QNetworkRequest> addressed = address(request);
        if (!addressed) {
            QMetaObject::invokeMethod(owner, [done, error = addressed.error()] { done(error); }, Qt::QueuedConnection);
            return;
        }
        QNetworkReply* reply = nullptr;
        if (!request.bodyFile.isEmpty()) {
            auto* file = new QFile(request.bodyFile);
            file->open(QIODevice::ReadOnly);
            reply = m_network.post(*addressed, file);
            file->setParent(reply);
        } else {
            reply = request.method == "GET" ? m_network.get(*addressed)
                                            : m_network.sendCustomRequest(*addressed, request.method, request.body);
        }
        reply->setReadBufferSize(512 * KiB); // What one turn of the event loop may have to decode.

        // Whatever the sink and `done` do, such as destroy the owner, neither is called again.
        const auto close = [reply, owner] {
            reply->disconnect(owner);
            reply->deleteLater();
        };
        const auto deliver = [reply, sink, done, close, alive = QPointer(owner)] {
            if (statusOf(*reply) >= 300 || !reply->isOpen() || reply->bytesAvailable() == 0)
                return true;
            const Result<> taken = sink(reply->readAll());
            if (taken || !alive)
                return !alive.isNull();
            close();
            done(taken);
            return false;
        };
        QObject::connect(owner, &QObject::destroyed, reply, &QObject::deleteLater);
        QObject::connect(reply, &QNetworkReply::readyRead, owner, deliver);
        QObject::connect(reply, &QNetworkReply::finished, owner, [reply, deliver, close, done] {
            if (!deliver())
                return;
            close();
            done(outcomeOf(*reply));
        });
    });
}

Call<QByteArray> Transport::fetch(const ApiRequest& request)
{
    return Call<QByteArray>([this, request](QObject* owner, const Call<QByteArray>::Done& done) {
        const auto body = std::make_shared<QByteArray>();
        const Sink collect = [body](const QByteArray& piece) {
            body->append(piece);
            return Result<>();
        };
        stream(request, collect).then(owner, [body, done](const Result<>& result) {
            done(result ? Result(*body) : result.error());
        });
    });
}

} // namespace ty
