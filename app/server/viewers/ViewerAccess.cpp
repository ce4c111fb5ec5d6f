#include "app/server/viewers/ViewerAccess.h"

#include "models/core/Text.h"
#include "models/domain/access/Access.h"

#include <QCryptographicHash>

namespace ty::server {
namespace {

/// Digests are compared, so that the time taken tells nothing about the key.
bool isSameSecret(const QByteArray& a, const QByteArray& b)
{
    return QCryptographicHash::hash(a, QCryptographicHash::Sha256)
           == QCryptographicHash::hash(b, QCryptographicHash::Sha256);
}

struct Header {
    QByteArray name; ///< In lower case.
    QByteArray value;
};

QList<Header> headersOf(const QByteArrayList& lines)
{
    QList<Header> headers;
    for (const QByteArray& line : lines) {
        if (const qsizetype colon = line.indexOf(':'); colon > 0)
            headers << Header{line.first(colon).trimmed().toLower(), line.sliced(colon + 1).trimmed()};
    }
    return headers;
}

QByteArray valueOf(const QList<Header>& headers, const QByteArray& name)
{
    const auto header = std::ranges::find(headers, name, &Header::name);
    return header == headers.end() ? QByteArray() : header->value;
}

QByteArrayList cookiesIn(const QByteArray& value)
{
    QByteArrayList cookies = value.split(';');
    for (QByteArray& cookie : cookies)
        cookie = cookie.trimmed();
    return cookies;
}

} // namespace

QByteArray plainAnswer(const QByteArray& status, const QString& text, const QByteArray& headers)
{
    const QByteArray body = text.toUtf8() + '\n';
    return "HTTP/1.1 " + status + "\r\nContent-Type: text/plain; charset=utf-8\r\nX-Content-Type-Options: nosniff\r\n"
           + "Cache-Control: no-store\r\nConnection: close\r\nContent-Length: " + QByteArray::number(body.size())
           + "\r\n" + headers + "\r\n" + body;
}

ViewerAccess::Verdict ViewerAccess::judge(const QByteArray& head) const
{
    const QByteArrayList lines = head.split('\n');
    const QByteArrayList request = lines.first().trimmed().split(' ');
    const QList<Header> headers = headersOf(lines.sliced(1));
    const QByteArray target = request.value(1);
    const QByteArray rest = target.mid(base().size());
    const bool hasKey = isSameSecret(target.left(base().size()), base()) && (rest.isEmpty() || rest.startsWith('/'));
    // A browser sends the cookie for the pages on this computer's other ports too.
    const bool isOwnPage =
        valueOf(headers, "origin").isEmpty() || valueOf(headers, "origin").endsWith("//" + valueOf(headers, "host"));
    const bool hasCookie =
        paths == ToolPaths::Root && isOwnPage
        && std::ranges::any_of(cookiesIn(valueOf(headers, "cookie")), [this](const QByteArray& cookie) {
               return isSameSecret(cookie, cookieName + '=' + key);
           });
    if (request.size() != 3 || (!hasKey && !hasCookie))
        return {.answer = plainAnswer("404 Not Found", Tr::tr("This link is wrong, or has expired."))};
    if (hasKey && rest.isEmpty())
        return {.answer = plainAnswer("302 Found", {}, "Location: " + base() + "/\r\n")};
    if (hasKey && paths == ToolPaths::Root && request[0] == "GET" && valueOf(headers, "accept").contains("text/html")
        && !rest.startsWith("//") && !rest.contains('\\'))
        return {.answer = plainAnswer("302 Found", {},
                                      "Set-Cookie: " + cookieName + '=' + key
                                          + "; Path=/; HttpOnly; SameSite=Lax\r\nLocation: " + rest + "\r\n")};

    QByteArray forward =
        request[0] + ' ' + (hasKey && paths != ToolPaths::Base ? rest : target) + ' ' + request[2] + "\r\n";
    for (Header header : headers) {
        if (header.name == "cookie") {
            QByteArrayList cookies = cookiesIn(header.value);
            cookies.removeIf([](const QByteArray& cookie) { return cookie.startsWith("trainyard"); });
            header.value = cookies.join("; ");
        }
        const bool holdsToken = header.value.contains(apiToken)
                                || (header.name == "authorization" && header.value.contains(tokenPrefix.data()));
        if (!header.value.isEmpty() && !holdsToken && header.name != "connection"
            && (header.name != "authorization" || authorization.isEmpty()))
            forward += header.name + ": " + header.value + "\r\n";
    }
    // One request for each connection, since only the first is judged.
    forward += valueOf(headers, "upgrade").isEmpty() ? "Connection: close\r\n" : "Connection: Upgrade\r\n";
    return {forward + (authorization.isEmpty() ? QByteArray() : "Authorization: " + authorization + "\r\n") + "\r\n"};
}

} // namespace ty::server
