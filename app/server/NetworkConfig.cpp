#include "app/server/NetworkConfig.h"

#include "models/core/Text.h"
#include "models/domain/access/Access.h"

#include <QFile>
#include <QSslKey>
#include <QUrl>

namespace ty::server {

Result<NetworkConfig> NetworkConfig::of(const TeamConfig& config)
{
    NetworkConfig network{{config.listen, static_cast<quint16>(config.port.value_or(0))},
                          {QHostAddress(config.listen), config.viewerRange()},
                          {true, config.webhookAllow}};
    if (config.certificate.isEmpty())
        return network;

    for (const auto& [path, bytes] :
         {std::pair(config.certificate, &network.endpoint.certificates), {config.key, &network.endpoint.key}}) {
        QFile file(path);
        if (!file.open(QIODevice::ReadOnly))
            return Error{ErrorCode::NotFound, Tr::tr("%1 could not be read: %2.").arg(path, file.errorString())};
        *bytes = file.read(MiB);
    }
    const QList<QSslCertificate> chain = QSslCertificate::fromData(network.endpoint.certificates);
    if (chain.isEmpty())
        return Error{ErrorCode::Invalid, Tr::tr("%1 holds no certificate in PEM form.").arg(config.certificate)};
    const QSslKey key(network.endpoint.key, chain.first().publicKey().algorithm());
    if (key.isNull())
        return Error{
            ErrorCode::Invalid,
            Tr::tr("%1 is not the certificate's RSA or EC key in PEM form, without a passphrase.").arg(config.key)};

    QSslConfiguration& tls = network.links.tls.emplace(QSslConfiguration::defaultConfiguration());
    tls.setLocalCertificateChain(chain);
    tls.setPrivateKey(key);
    tls.setPeerVerifyMode(QSslSocket::VerifyNone);
    network.fingerprint = fingerprintOf(chain.first().toDer());
    return network;
}

QString NetworkConfig::localUrl(quint16 port) const
{
    QUrl url;
    url.setScheme(links.tls ? "https" : "http");
    QString host = endpoint.address;
    if (endpoint.address == "0.0.0.0")
        host = "127.0.0.1";
    else if (endpoint.address == "::")
        host = "::1";
    url.setHost(host);
    url.setPort(port);
    return url.toString();
}

} // namespace ty::server
