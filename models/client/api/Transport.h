#pragma once

#include "models/client/session/ServerLocator.h"

#include <QNetworkAccessManager>
#include <QNetworkRequest>
#include <QSslCertificate>

namespace ty {

struct ApiRequest {
    using Query = QList<std::pair<QString, QString>>;

    QByteArray method;
    QString path; ///< Below /api/v1.
    Query query;
    QByteArray body;
    QString bodyFile;
    QList<std::pair<QByteArray, QByteArray>> headers;
    /// Gives up when the server is silent for this long. 0 is never.
    Duration timeout = std::chrono::seconds(30);
};

/// HTTP to the server, wherever it is at the moment of each request.
class Transport {
public:
    /// Takes a piece of the answer. A refusal ends the transfer with that error.
    using Sink = std::function<Result<>(const QByteArray&)>;

    explicit Transport(ServerLocator locator);

    const ServerLocator& locator() const { return m_locator; }
    /// The same server, with another token or fingerprint.
    void relocate(const ServerLocator& locator) { m_locator = locator; }
    /// Whether this is the certificate that the user has chosen to trust.
    bool trusts(const QSslCertificate& certificate) const;
    /// The fingerprint, if the error is that a certificate is not trusted.
    static QString certificateIn(const Error& error);

    /// The release of the server that has answered last. Empty until one has.
    const QString& serverRelease() const { return m_serverRelease; }

    Result<QNetworkRequest> address(const ApiRequest& request) const;

    Call<QByteArray> fetch(const ApiRequest& request);
    /// Hands the answer over as it arrives. An answer that is cut short is an error.
    Call<> stream(const ApiRequest& request, const Sink& sink);

private:
    ServerLocator m_locator;
    QString m_serverRelease;
    QNetworkAccessManager m_network;
};

} // namespace ty
