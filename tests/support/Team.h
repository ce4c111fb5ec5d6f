#pragma once

#include "tests/support/Yard.h"

#include <map>

namespace ty::test {

/// A real team server with TLS, as an account of its own and with the real set-user-ID helper.
///
/// Unix accounts: ada, bob, cyd and dee may be members, and `outsider` may not. Projects: vision and speech.
class Team {
public:
    explicit Team(const QByteArray& gpuRows = {});

    /// The laptop from which all of this is used. Its api() is that of server.json.
    Yard& yard() { return m_yard; }
    QString url() const { return QString("https://127.0.0.1:%1").arg(m_port); }
    QString fingerprint() const;
    QString data() const { return m_yard.locator().data.path; }
    QString root() const { return m_root.path(); }
    QString homeOf(const QString& account) const { return root() + "/home/" + account; }

    void start() const;
    /// As the server's account, with these lines as its config.
    Outcome launch(const QByteArray& config) const;
    void makeCertificate() const;
    /// A shell command as a Unix account.
    Outcome runAs(const QString& account, const QString& script) const;

    /// Adds a member and signs them in. `roles` is such as `vision: researcher`.
    Api& add(const QString& name, const QString& roles, bool hasAccount = true);
    Api& operator[](const QString& name) { return *m_apis.at(name); }
    QString passwordOf(const QString& name) const { return m_passwords[name]; }
    ServerLocator with(const QString& token) const { return {.remote = ServerAddress{url(), token, 0, fingerprint()}}; }
    void change(const QString& name, const QString& document);

    Result<QByteArray> call(const QString& name, const ApiRequest& request);
    Result<Job> trySubmit(const QString& name, const QString& command, const QString& more = {});
    Job submit(const QString& name, const QString& command, const QString& more = {})
    {
        return must(trySubmit(name, command, more));
    }
    /// Gives the log of a job that has completed.
    QString run(const QString& name, const QString& command, const QString& more = {});

private:
    /// A file system of its own, which allows set-user-ID, and the accounts over the system's.
    struct Root {
        Root();
        ~Root();
        QString path() const { return folder.path(); }
        QTemporaryDir folder;
    };

    Root m_root;
    Yard m_yard;
    quint16 m_port;
    std::map<QString, std::unique_ptr<Api>> m_apis;
    QHash<QString, QString> m_passwords;
};

} // namespace ty::test
