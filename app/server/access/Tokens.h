#pragma once

#include "app/server/access/Caller.h"
#include "app/server/library/Vault.h"
#include "app/server/storage/Database.h"
#include "models/domain/access/Access.h"

#include <QTimer>

#include <mutex>

namespace ty::server {

/// Knows whom a secret belongs to. Only digests are compared, so the time that takes tells nothing. No secret is kept
/// but an access key's, encrypted, since a signature cannot be checked without it.
class Tokens : public QObject {
    Q_OBJECT

public:
    /// `ownersSecret` is the one in server.json, which is never stored.
    Tokens(Database& database, Vault vault, QString owner, const QByteArray& ownersSecret);

    /// These three may be called from any thread.
    Result<Caller> identify(const QByteArray& secret) const;
    /// From an Authorization header.
    Result<Caller> identifyBearer(const QByteArray& header) const;
    /// What an access key signs with, which is also its token.
    std::optional<QByteArray> secretOf(const QString& accessKeyId) const;
    /// Notes the use, and deletes `work` once the caller's token is revoked or has expired.
    void bind(const Caller& caller, QObject* work);

    /// Whether the token that the caller had at that time is still good. A later one may have its name.
    bool hasLastedSince(const Caller& caller, Time time) const;

    QList<ApiToken> list() const;
    Result<ApiToken> create(const QString& member, const TokenRequest& request);
    /// Also forgets the member's sign-ins that have expired.
    ApiToken signIn(const QString& member, const QString& device, Duration lifetime);
    Result<> revoke(const QString& member, const QString& name);
    /// The member's tokens, or only their sign-ins. The one that the caller uses stays.
    void revokeAll(const QString& member, bool onlySignIns, const Caller& caller);

signals:
    void ended(const ty::server::Caller& holder);

private:
    void load();
    ApiToken add(ApiToken token);
    void endExpired();

    Database& m_database;
    const Vault m_vault;
    const QString m_owner;
    const QByteArray m_ownersDigest;
    mutable std::mutex m_mutex;                 ///< The main thread alone writes, so it reads without this.
    QHash<QByteArray, ApiToken> m_tokens;       ///< By digest.
    QHash<QString, QByteArray> m_sealedSecrets; ///< By the id of their access key.
    QTimer m_expiry;
};

} // namespace ty::server
