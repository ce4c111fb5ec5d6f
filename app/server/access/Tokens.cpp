#include "app/server/access/Tokens.h"

#include "app/server/host/Secret.h"
#include "app/server/storage/StoredDocument.h"
#include "models/core/Text.h"

#include <QCryptographicHash>
#include <QRegularExpression>

namespace ty::server {
namespace {

/// A secret has 256 random bits, so a fast hash is enough.
QByteArray digestOf(const QByteArray& secret)
{
    return QCryptographicHash::hash(secret, QCryptographicHash::Sha256).toHex();
}

Caller holderOf(const ApiToken& token)
{
    return {token.member, token.name, token.isSignIn};
}

} // namespace

Tokens::Tokens(Database& database, Vault vault, QString owner, const QByteArray& ownersSecret)
    : m_database(database), m_vault(std::move(vault)), m_owner(std::move(owner)), m_ownersDigest(digestOf(ownersSecret))
{
    m_expiry.setSingleShot(true);
    m_expiry.setTimerType(Qt::PreciseTimer);
    connect(&m_expiry, &QTimer::timeout, this, &Tokens::endExpired);
    connect(&database, &Database::rolledBack, this, &Tokens::load);
    load();
}

void Tokens::load()
{
    const QList<Database::Row> rows = m_database.read("SELECT document, digest, sealed FROM tokens");
    QHash<QByteArray, ApiToken> tokens;
    QHash<QString, QByteArray> secrets;
    for (qsizetype i = 0; const ApiToken& token : storedDocuments<ApiToken>(rows)) {
        if (!token.accessKeyId.isEmpty())
            secrets.insert(token.accessKeyId, rows[i][2].toByteArray());
        tokens.insert(rows[i++][1].toByteArray(), token);
    }
    const std::scoped_lock lock(m_mutex);
    m_tokens = tokens;
    m_sealedSecrets = secrets;
    m_expiry.start(0);
}

void Tokens::endExpired()
{
    const Time at = now();
    Time next = Time::max();
    for (const ApiToken& token : std::as_const(m_tokens)) {
        if (token.hasExpired(at))
            emit ended(holderOf(token));
        else
            next = std::min(next, token.expiresAt.value_or(next));
    }
    // Capped, since the clock goes on while a laptop sleeps and a timer does not.
    if (next != Time::max())
        m_expiry.start(std::min<Duration>(next - at, std::chrono::minutes(1)));
}

Result<Caller> Tokens::identifyBearer(const QByteArray& header) const
{
    return identify(header.toLower().startsWith("bearer ") ? header.sliced(7) : QByteArray());
}

Result<Caller> Tokens::identify(const QByteArray& secret) const
{
    const QByteArray digest = secret.isEmpty() ? QByteArray() : digestOf(secret.trimmed());
    if (digest == m_ownersDigest)
        return Caller{m_owner};
    const std::scoped_lock lock(m_mutex);
    const auto token = m_tokens.constFind(digest);
    if (token == m_tokens.constEnd())
        return Error{ErrorCode::Unauthorized, tr("The token is missing, wrong or revoked. Sign in with “trainctl "
                                                 "login”, or send a token as “Authorization: Bearer TOKEN”.")};
    if (token->hasExpired(now()))
        return Error{ErrorCode::Unauthorized, token->isSignIn
                                                  ? tr("Your sign-in has expired. Sign in again.")
                                                  : tr("The token %1 has expired.").arg(inQuotes(token->name))};
    return holderOf(*token);
}

std::optional<QByteArray> Tokens::secretOf(const QString& accessKeyId) const
{
    const std::scoped_lock lock(m_mutex);
    return m_vault.unseal(m_sealedSecrets.value(accessKeyId));
}

void Tokens::bind(const Caller& caller, QObject* work)
{
    if (caller.token.isEmpty())
        return;
    connect(this, &Tokens::ended, work, [caller, work](const Caller& holder) {
        if (holder == caller)
            work->deleteLater();
    });
    const std::scoped_lock lock(m_mutex);
    for (const auto& [digest, token] : m_tokens.asKeyValueRange()) {
        if (holderOf(token) != caller || token.usedAt > now() - std::chrono::minutes(1))
            continue;
        token.usedAt = now();
        m_database.write("UPDATE tokens SET document = ? WHERE digest = ?", {toJson(token), digest});
    }
}

bool Tokens::hasLastedSince(const Caller& caller, Time time) const
{
    return caller.token.isEmpty() || std::ranges::any_of(m_tokens, [&](const ApiToken& token) {
               return holderOf(token) == caller && token.createdAt <= time && !token.hasExpired(now());
           });
}

QList<ApiToken> Tokens::list() const
{
    QList<ApiToken> tokens = m_tokens.values();
    std::ranges::sort(tokens, std::greater(), &ApiToken::createdAt);
    return tokens;
}

Result<ApiToken> Tokens::create(const QString& member, const TokenRequest& request)
{
    ApiToken token{request.name, member, now()};
    if (std::ranges::any_of(m_tokens,
                            [&](const ApiToken& other) { return other.member == member && other.name == token.name; }))
        return Error::at({{"name", tr("There is already a token named %1.").arg(inQuotes(token.name))}},
                         ErrorCode::Conflict);
    if (request.expiresIn)
        token.expiresAt = token.createdAt + *request.expiresIn;
    if (request.accessKey)
        token.accessKeyId = "TY" + newSecret().left(18).toUpper();
    return add(token);
}

ApiToken Tokens::signIn(const QString& member, const QString& device, Duration lifetime)
{
    for (const ApiToken& token : list()) {
        if (token.member == member && token.isSignIn && token.hasExpired(now()))
            std::ignore = revoke(member, token.name);
    }
    static const QRegularExpression odd(R"([^\w.-])");
    const QString name =
        tr("Sign-in %1 %2").arg(QString(device).remove(odd).left(40), newSecret().left(6)).simplified();
    return add({.name = name, .member = member, .createdAt = now(), .expiresAt = now() + lifetime, .isSignIn = true});
}

ApiToken Tokens::add(ApiToken token)
{
    const QString secret = tokenPrefix + newSecret();
    m_database.write("INSERT INTO tokens VALUES (?, ?, ?)",
                     {digestOf(secret.toUtf8()), toJson(token),
                      token.accessKeyId.isEmpty() ? QByteArray("") : m_vault.seal(secret.toUtf8())});
    load();
    token.secret = secret;
    return token;
}

Result<> Tokens::revoke(const QString& member, const QString& name)
{
    for (auto token = m_tokens.constBegin(); token != m_tokens.constEnd(); ++token) {
        const Caller holder = holderOf(*token);
        if (holder.member != member || holder.token != name)
            continue;
        m_database.write("DELETE FROM tokens WHERE digest = ?", {token.key()});
        load();
        m_database.onceSaved(this, [this, holder] { emit ended(holder); });
        return {};
    }
    return Error{ErrorCode::NotFound, tr("There is no token named %1.").arg(inQuotes(name))};
}

void Tokens::revokeAll(const QString& member, bool onlySignIns, const Caller& caller)
{
    for (const ApiToken& token : list()) {
        if (token.member == member && (token.isSignIn || !onlySignIns)
            && (member != caller.member || token.name != caller.token))
            std::ignore = revoke(member, token.name);
    }
}

} // namespace ty::server
