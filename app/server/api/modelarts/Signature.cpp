#include "app/server/api/modelarts/Signature.h"

#include "models/core/Text.h"

#include <QCryptographicHash>
#include <QDateTime>
#include <QMessageAuthenticationCode>
#include <QRegularExpression>

namespace ty::server::modelarts {
namespace {

QByteArray sha256Of(const QByteArray& bytes)
{
    return QCryptographicHash::hash(bytes, QCryptographicHash::Sha256).toHex();
}

/// All that is signed but the body.
QByteArray canonicalHead(const http::Request& request, const QByteArrayList& names)
{
    const QByteArray path = request.path.toUtf8().toPercentEncoding("/");
    QList<std::pair<QString, QString>> items = request.queryItems;
    std::ranges::sort(items);
    QByteArrayList query;
    for (const auto& [name, value] : std::as_const(items))
        query << name.toUtf8().toPercentEncoding() + '=' + value.toUtf8().toPercentEncoding();
    QByteArray headers;
    for (const QByteArray& name : names)
        headers += name + ':' + request.headers.value(name).trimmed() + '\n';
    return QByteArrayList{
        request.method, path.endsWith('/') ? path : path + '/', query.join('&'), headers, names.join(';'), {}}
        .join('\n');
}

} // namespace

Result<Signature> Signature::of(const http::Request& request, Time at)
{
    static const QRegularExpression form(
        R"(^SDK-HMAC-SHA256 +Access=([^,\s]+), *SignedHeaders=([^,\s]+), *Signature=(\w+)\s*$)");
    const QRegularExpressionMatch match = form.match(QString::fromLatin1(request.headers.value("authorization")));
    if (!match.hasMatch())
        return Error{ErrorCode::Unauthorized,
                     Tr::tr("Authorization must read “SDK-HMAC-SHA256 Access=…, SignedHeaders=…, Signature=…”.")};
    const Signature signature{match.captured(1), match.captured(2).toLatin1().toLower().split(';'),
                              match.captured(3).toLatin1().toLower()};

    const QString stamp = QString::fromLatin1(request.headers.value("x-sdk-date"));
    const QDateTime date(QDate::fromString(stamp.left(8), "yyyyMMdd"), QTime::fromString(stamp.mid(8), "'T'HHmmss'Z'"),
                         Qt::UTC);
    if (!date.isValid() || !signature.headers.contains("x-sdk-date"))
        return Error{ErrorCode::Unauthorized,
                     Tr::tr("X-Sdk-Date must be among the signed headers, as a time such as 20260131T140000Z.")};
    if (std::chrono::abs(fromEpochMs(date.toMSecsSinceEpoch()) - at) > std::chrono::minutes(15))
        return Error{
            ErrorCode::Unauthorized,
            Tr::tr("The signature is stale: X-Sdk-Date is over 15 minutes from the server's time, %1.").arg(toIso(at))};
    return signature;
}

bool Signature::isMadeWith(const QByteArray& secret, const http::Request& request) const
{
    // The SDKs leave a body unsigned that is not JSON. For an empty one they differ in whether that counts.
    QByteArrayList bodies{sha256Of(request.body)};
    if (const QByteArray name = "x-sdk-content-sha256";
        headers.contains(name) && request.headers.value(name) == "UNSIGNED-PAYLOAD")
        bodies << request.headers.value(name);
    return std::ranges::any_of(bodies, [&, head = canonicalHead(request, headers)](const QByteArray& body) {
        const QByteArray text =
            "SDK-HMAC-SHA256\n" + request.headers.value("x-sdk-date") + '\n' + sha256Of(head + body);
        // Their digests are compared, so that the time this takes tells nothing.
        return sha256Of(QMessageAuthenticationCode::hash(text, secret, QCryptographicHash::Sha256).toHex())
               == sha256Of(value);
    });
}

} // namespace ty::server::modelarts
