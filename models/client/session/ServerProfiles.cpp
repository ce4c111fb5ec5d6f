#include "models/client/session/ServerProfiles.h"

#include "models/client/api/Api.h"
#include "models/client/platform/KeyChain.h"
#include "models/client/transfer/LocalFiles.h"
#include "models/core/Text.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QLockFile>
#include <QSaveFile>
#include <QStandardPaths>

namespace ty {
namespace {

constexpr int usualPort = 8443;

/// It goes with its owner. A coroutine cannot hold it, since that ends inside a signal of the Api's own reply.
Api& temporaryApi(const ServerLocator& locator, QObject* owner)
{
    struct Holder : QObject {
        Holder(const ServerLocator& locator, QObject* parent) : QObject(parent), api(locator) {}
        Api api;
    };
    return (new Holder(locator, owner))->api;
}

Async<Result<ServerLocator>> locatorOf(Owner owner, KnownServer server)
{
    ServerLocator locator = ServerLocator::personal();
    if (server.usesKeyChain)
        server.token = (co_await keychain::read(server.url).on(owner)).value_or({});
    if (!server.url.isEmpty())
        locator.remote = ServerAddress{server.url, server.token, 0, server.fingerprint};
    co_return locator;
}

} // namespace

QString ServerProfiles::standardFile()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/trainyard/servers.json";
}

Result<QString> ServerProfiles::urlFrom(const QString& typed)
{
    const bool hasScheme = typed.contains("://");
    QUrl url((hasScheme ? "" : "https://") + typed.trimmed(), QUrl::StrictMode);
    if (!url.isValid() || url.host().isEmpty() || (url.scheme() != "https" && url.scheme() != "http"))
        return Error::at({{"address", Tr::tr("Give the server's address, such as gpu1.example.org:8443.")}});
    if (url.scheme() == "http" && !isLoopbackHost(url.host()))
        return Error::at(
            {{"address", Tr::tr("Over http:// your password would cross the network in the clear. Use https://.")}});
    if (!hasScheme)
        url.setPort(url.port(usualPort));
    return url.toString(QUrl::RemovePath | QUrl::RemoveQuery | QUrl::RemoveFragment | QUrl::RemoveUserInfo);
}

ServerProfiles::Contents ServerProfiles::read() const
{
    QFile file(m_file);
    const QJsonDocument document =
        QJsonDocument::fromJson(file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray());
    Contents contents{.current = document["current"].toString()};
    for (const auto& value : document["servers"].toArray()) {
        const QJsonObject entry = value.toObject();
        contents.servers << KnownServer{entry["url"].toString(), entry["member"].toString(),
                                        entry["fingerprint"].toString(), entry["token"].toString(),
                                        entry["usesKeyChain"].toBool()};
    }
    return contents;
}

Result<> ServerProfiles::change(const std::function<void(Contents&)>& edit) const
{
    QDir().mkpath(QFileInfo(m_file).path());
    QLockFile lock(m_file + ".lock");
    lock.tryLock(2000);
    Contents contents = read();
    edit(contents);

    QJsonArray servers;
    for (const KnownServer& server : std::as_const(contents.servers))
        servers << QJsonObject{{"url", server.url},
                               {"member", server.member},
                               {"fingerprint", server.fingerprint},
                               {"token", server.token},
                               {"usesKeyChain", server.usesKeyChain}};
    const QByteArray bytes = QJsonDocument({{"current", contents.current}, {"servers", servers}}).toJson();
    QSaveFile file(m_file);
    if (file.open(QIODevice::WriteOnly) && file.setPermissions(QFile::ReadOwner | QFile::WriteOwner)
        && file.write(bytes) == bytes.size() && file.commit())
        return {};
    return writeError(file);
}

Result<> ServerProfiles::put(const KnownServer& server) const
{
    return change([&server](Contents& contents) {
        const auto same = std::ranges::find(contents.servers, server.url, &KnownServer::url);
        (same == contents.servers.end() ? contents.servers.emplace_back() : *same) = server;
    });
}

KnownServer ServerProfiles::find(const QString& url) const
{
    const QList<KnownServer> servers = list();
    const auto found = std::ranges::find(servers, url, &KnownServer::url);
    return found == servers.end() ? KnownServer{url} : *found;
}

Result<> ServerProfiles::setCurrent(const QString& url) const
{
    return change([&url](Contents& contents) { contents.current = url; });
}

Call<ServerLocator> ServerProfiles::locate(const QString& url) const
{
    return defer([server = find(url)](const Owner& owner) { return locatorOf(owner, server); });
}

Call<ServerLocator> ServerProfiles::signIn(const QString& url, const SignIn& who, const QString& accepted) const
{
    const QString fingerprint = accepted.isEmpty() ? find(url).fingerprint : accepted;
    return defer([=, *this](const Owner& owner) { return getToken(owner, *this, {url, {}, 0, fingerprint}, who); });
}

Async<Result<ServerLocator>> ServerProfiles::getToken(Owner owner, ServerProfiles profiles, ServerAddress address,
                                                      SignIn who)
{
    const ApiToken token = CO_TRY(co_await temporaryApi({.remote = address}, owner).signIn(who).on(owner));
    const bool usesKeyChain = bool(co_await keychain::write(address.url, token.secret).on(owner));
    CO_TRY(profiles.put(
        {address.url, token.member, address.fingerprint, usesKeyChain ? QString() : token.secret, usesKeyChain}));
    address.token = token.secret;
    co_return ServerLocator{.remote = address};
}

Call<bool> ServerProfiles::signOut(const QString& url, bool forgetsServer) const
{
    return defer([=, *this](const Owner& owner) { return dropToken(owner, *this, url, forgetsServer); });
}

Async<Result<bool>> ServerProfiles::dropToken(Owner owner, ServerProfiles profiles, QString url, bool forgetsServer)
{
    const KnownServer server = profiles.find(url);
    const ServerLocator locator = CO_TRY(co_await locatorOf(owner, server));
    const Result<> told = co_await temporaryApi(locator, owner).signOut().on(owner);
    if (server.usesKeyChain)
        std::ignore = co_await keychain::remove(url).on(owner);

    const auto forget = [url](Contents& contents) {
        contents.servers.removeIf([&url](const KnownServer& other) { return other.url == url; });
        if (contents.current == url)
            contents.current.clear();
    };
    CO_TRY(forgetsServer ? profiles.change(forget) : profiles.put({url, server.member, server.fingerprint}));
    co_return told || told.error().code == ErrorCode::Unauthorized;
}

} // namespace ty
