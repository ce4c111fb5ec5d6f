#include "app/server/NetworkConfig.h"

#include "models/domain/access/Access.h"
#include "models/core/Text.h"

#include <QFile>
#include <QSslKey>
#include <QUrl>

namespace ty::server {

Result<Reach> Reach::of(const TeamConfig& config)
{
    Reach reach{{config.listen, static_cast<quint16>(config.port.value_or(0))},
                {QHostAddress(config.listen), config.viewerRange()},
                {true, config.webhookAllow}};
    if (config.certificate.isEmpty())
        return reach;

    for (const auto& [path, bytes] :
         {std::pair(config.certificate, &reach.endpoint.certificates), {config.key, &reach.endpoint.key}}) {
        QFile file(path);
        if (!file.open(QIODevice::ReadOnly))
            return Error{ErrorCode::NotFound, Tr::tr("%1 could not be read: %2.").arg(path, file.errorString())};
        *bytes = file.read(MiB);
    }
    const QList<QSslCertificate> chain = QSslCertificate::fromData(reach.endpoint.certificates);
    if (chain.isEmpty())
        return Error{ErrorCode::Invalid, Tr::tr("%1 holds no certificate in PEM form.").arg(config.certificate)};
    const QSslKey key(reach.endpoint.key, chain.first().publicKey().algorithm());
    if (key.isNull())
        return Error{
            ErrorCode::Invalid,
            Tr::tr("%1 is not the certificate's RSA or EC key in PEM form, without a passphrase.").arg(config.key)};

    QSslConfiguration& tls = reach.links.tls.emplace(QSslConfiguration::defaultConfiguration());
    tls.setLocalCertificateChain(chain);
    tls.setPrivateKey(key);
    tls.setPeerVerifyMode(QSslSocket::VerifyNone);
    reach.fingerprint = fingerprintOf(chain.first().toDer());
    return reach;
}

QString Reach::localUrl(quint16 port) const
{
    QUrl url;
    url.setScheme(links.tls ? "https" : "http");
    url.setHost(endpoint.address == "0.0.0.0" ? "127.0.0.1" : endpoint.address == "::" ? "::1" : endpoint.address);
    url.setPort(port);
    return url.toString();
}

} // namespace ty::server
