#pragma once

#include "models/client/session/ServerLocator.h"

namespace ty {

struct KnownServer {
    QString url;
    QString member;
    QString fingerprint;
    QString token; ///< Only where there is no key chain.
    bool usesKeyChain = false;

    bool isSignedIn() const { return usesKeyChain || !token.isEmpty(); }
};

/// The team servers that this user has signed in to, for the console and trainctl alike. It is a private file.
class ServerProfiles {
public:
    explicit ServerProfiles(QString file = standardFile()) : m_file(std::move(file)) {}
    static QString standardFile();
    /// From what people type, such as `gpu1` or `https://gpu1:8443/`. It never gives plain HTTP beyond loopback.
    static Result<QString> urlFrom(const QString& typed);

    const QString& file() const { return m_file; }
    QList<KnownServer> list() const { return read().servers; }
    /// With only its URL, if it is not known.
    KnownServer find(const QString& url) const;
    /// The one that trainctl uses. Empty is the personal server.
    QString current() const { return read().current; }
    Result<> setCurrent(const QString& url) const;

    /// For a URL, or the personal server for none. Without a sign-in it has no token.
    Call<ServerLocator> locate(const QString& url) const;
    /// Fails as Untrusted, before the password is sent, unless the certificate has an authority's signature, the
    /// fingerprint that is known, or `accepted`. Transport::certificateIn() then has its fingerprint.
    Call<ServerLocator> signIn(const QString& url, const SignIn& who, const QString& accepted = {}) const;
    /// Forgets the token, also if the server cannot be told. Gives whether the token is void there.
    Call<bool> signOut(const QString& url, bool forgetsServer) const;

private:
    struct Contents {
        QList<KnownServer> servers;
        QString current;
    };

    static Async<Result<ServerLocator>> getToken(Owner owner, ServerProfiles profiles, ServerAddress address,
                                                 SignIn who);
    static Async<Result<bool>> dropToken(Owner owner, ServerProfiles profiles, QString url, bool forgetsServer);

    Contents read() const;
    Result<> change(const std::function<void(Contents&)>& edit) const;
    Result<> put(const KnownServer& server) const;

    QString m_file;
};

} // namespace ty
