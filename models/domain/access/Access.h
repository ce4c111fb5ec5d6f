#pragma once

#include "models/core/Units.h"
#include "models/document/Document.h"

namespace ty {

/// What every API token begins with, so that one can be recognised where it does not belong.
inline constexpr QLatin1String tokenPrefix("ty_");

struct ApiToken {
    QString name;
    QString member;
    Time createdAt;
    std::optional<Time> expiresAt;
    std::optional<Time> usedAt; ///< To the minute.
    QString secret;             ///< Only in the answer to its creation.
    bool isSignIn = false;
    QString accessKeyId;    ///< If it can also sign requests, with `secret` as the secret key.
    bool isCurrent = false; ///< The request for the list came with it.

    bool hasExpired(Time at) const { return expiresAt && *expiresAt <= at; }
    /// The secret, and of an access key also its id.
    QString secretText() const;
    /// In the order of tokenTitles().
    QStringList cells(Time at = now()) const;
};

QStringList tokenTitles();

struct TokenRequest {
    QString name;
    std::optional<Duration> expiresIn;
    bool accessKey = false;
};

Result<TokenRequest> readTokenRequest(const DocumentNode& document);

/// A certificate's SHA-256 digest, as openssl and browsers show it.
QString fingerprintOf(const QByteArray& certificateInDer);
/// However either was typed. An empty one matches none.
bool sameFingerprint(const QString& a, const QString& b);

struct AuditEntry {
    Time time;
    QString member;
    QString token;   ///< The name of the one that was used, if any.
    QString action;  ///< Stable, such as `job.stop`.
    QString subject; ///< An id or a name.
    QString message;

    /// "ada, with the token “ci”"
    QString actor() const;
};

} // namespace ty
