#include "models/domain/access/Access.h"

#include "models/document/KeyTable.h"
#include "models/domain/job/JobName.h"

#include <QCryptographicHash>

namespace ty {

QStringList ApiToken::cells(Time at) const
{
    const auto text = [at](std::optional<Time> time) {
        if (!time)
            return Tr::tr("Never");
        return toLocal(*time).date().year() == toLocal(at).date().year()
                   ? formatMoment(*time, at)
                   : QLocale().toString(toLocal(*time), "d MMM yyyy");
    };
    return {isCurrent ? Tr::tr("%1 (in use here)").arg(name) : name,
            member,
            text(createdAt),
            text(usedAt),
            hasExpired(at) ? Tr::tr("Expired") : text(expiresAt),
            accessKeyId.isEmpty() ? "–" : accessKeyId};
}

QString ApiToken::secretText() const
{
    return accessKeyId.isEmpty() ? secret : "ACCESS_KEY_ID=" + accessKeyId + "\nSECRET_ACCESS_KEY=" + secret;
}

QStringList tokenTitles()
{
    return {Tr::tr("Name"),      Tr::tr("Member"),  Tr::tr("Created"),
            Tr::tr("Last used"), Tr::tr("Expires"), Tr::tr("Access key id")};
}

Result<TokenRequest> readTokenRequest(const DocumentNode& document)
{
    static const QList<Key<TokenRequest>> keys{wordKey("name", &TokenRequest::name),
                                               durationKey("expiresIn", &TokenRequest::expiresIn),
                                               switchKey("accessKey", &TokenRequest::accessKey)};
    QList<FieldError> errors;
    const TokenRequest request = readMap(FieldReader(document, errors), keys, "name: ci, expiresIn: 90d");
    if (request.name.trimmed().isEmpty())
        errors << FieldError{"name", Tr::tr("Give the token a name.")};
    else if (const std::optional<QString> error = nameError(request.name))
        errors << FieldError{"name", *error};
    else if (request.name.contains('/') || request.name.startsWith('.'))
        errors << FieldError{"name", Tr::tr("It may have no “/”, and may not begin with a dot.")};
    if (request.expiresIn
        && (*request.expiresIn < std::chrono::seconds(1) || *request.expiresIn > std::chrono::years(100)))
        errors << FieldError{"expiresIn", Tr::tr("Give from a second to a hundred years, or leave it empty.")};
    return errors.isEmpty() ? Result(request) : Error::at(errors);
}

QString fingerprintOf(const QByteArray& certificateInDer)
{
    return QCryptographicHash::hash(certificateInDer, QCryptographicHash::Sha256).toHex(':').toUpper();
}

bool sameFingerprint(const QString& a, const QString& b)
{
    const auto digest = [](const QString& text) { return QByteArray::fromHex(text.section('=', -1).toLatin1()); };
    return !digest(a).isEmpty() && digest(a) == digest(b);
}

QString AuditEntry::actor() const
{
    return token.isEmpty() ? member : Tr::tr("%1, with the token %2").arg(member, inQuotes(token));
}

} // namespace ty
