#include "app/server/api/Link.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace ty::server {

QString Link::key(const Vault& vault) const
{
    const QJsonArray parts{"link",   maker.member, target,         toEpochMs(expiresAt), contentType,
                           fileName, maker.token,  maker.isSignIn, toEpochMs(madeAt)};
    return QByteArray::fromBase64(vault.seal(QJsonDocument(parts).toJson(QJsonDocument::Compact))).toHex();
}

Result<Link> Link::open(const QString& key, const Vault& vault, Time at)
{
    const std::optional<QByteArray> text = vault.unseal(QByteArray::fromHex(key.toLatin1()).toBase64());
    const QJsonArray parts = QJsonDocument::fromJson(text.value_or(QByteArray())).array();
    if (parts.at(0) != "link")
        return Error{ErrorCode::Forbidden, Tr::tr("This link is not one of this server's. Has it been cut short?")};
    const Link link{{parts[1].toString(), parts[6].toString(), parts[7].toBool()},
                    parts[2].toString(),
                    fromEpochMs(parts[3].toInteger()),
                    parts[4].toString(),
                    parts[5].toString(),
                    fromEpochMs(parts[8].toInteger())};
    if (link.expiresAt <= at)
        return Error{ErrorCode::Forbidden, Tr::tr("This link has expired. Ask for a new one.")};
    return link;
}

QString Link::url(const RouteCall& call, const ServerInfo& serverInfo) const
{
    const QHash<QByteArray, QByteArray>& headers = call.exchange.request().headers;
    const QString& own = serverInfo.url;
    const QString scheme = headers.value("x-forwarded-proto") == "https" ? "https" : own.section(':', 0, 0);
    const QString origin = headers.contains("host") ? scheme + "://" + headers["host"] : own;
    return origin + "/api/v1/links/" + key(call.libraries.vault());
}

} // namespace ty::server
