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

/// It goes with its owner.
Api& temporaryApi(const ServerLocator& locator, QObject* owner)
{
    struct Holder : QObject {
        Holder(const ServerLocator& locator, QObject* parent) : QObject(parent), api(locator) {}
        Api api;
    };
    return (new Holder(locator, owner))->api;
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
    return writeFault(file);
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
    return Call<ServerLocator>([server = find(url)](QObject* owner, const Call<ServerLocator>::Done& done) {
        const auto give = [server, done](const Result<QString>& token) {
            ServerLocator locator = ServerLocator::personal();
            if (!server.url.isEmpty())
                locator.remote = ServerAddress{server.url, token ? *token : QString(), 0, server.fingerprint};
            done(locator);
        };
        server.usesKeyChain ? keychain::read(server.url).then(owner, give) : give(server.token);
    });
}

Call<ServerLocator> ServerProfiles::signIn(const QString& url, const SignIn& who, const QString& accepted) const
{
    return Call<ServerLocator>([=, profiles = *this](QObject* owner, const Call<ServerLocator>::Done& done) {
        const QString fingerprint = accepted.isEmpty() ? profiles.find(url).fingerprint : accepted;
        const ServerLocator anonymous{.remote = ServerAddress{url, {}, 0, fingerprint}};
        temporaryApi(anonymous, owner).signIn(who).then(owner, [=](const Result<ApiToken>& token) {
            if (!token) {
                done(token.error());
                return;
            }
            keychain::write(url, token->secret).then(owner, [=](const Result<>& kept) {
                const Result<> saved =
                    profiles.put({url, token->member, fingerprint, kept ? QString() : token->secret, bool(kept)});
                done(saved ? Result(ServerLocator{.remote = ServerAddress{url, token->secret, 0, fingerprint}})
                           : saved.error());
            });
        });
    });
}

Call<bool> ServerProfiles::signOut(const QString& url, bool forgetsServer) const
{
    return Call<bool>([=, profiles = *this](QObject* owner, const Call<bool>::Done& done) {
        const KnownServer server = profiles.find(url);
        const auto dropIt = [url](Contents& contents) {
            contents.servers.removeIf([&url](const KnownServer& other) { return other.url == url; });
            contents.current = contents.current == url ? QString() : contents.current;
        };
        profiles.locate(url).then(owner, [=](const Result<ServerLocator>& locator) {
            temporaryApi(*locator, owner).signOut().then(owner, [=](const Result<>& told) {
                const auto forget = [=](const Result<>&) {
                    const Result<> saved = forgetsServer ? profiles.change(dropIt)
                                                         : profiles.put({url, server.member, server.fingerprint});
                    done(saved ? Result(told || told.error().code == ErrorCode::Unauthorized) : saved.error());
                };
                server.usesKeyChain ? keychain::remove(url).then(owner, forget) : forget({});
            });
        });
    });
}

} // namespace ty
