#pragma once

#include "app/server/engines/remote/ClusterAccount.h"

#include <QJsonArray>
#include <QJsonObject>

namespace ty::server::kube {

/// The account's own kubectl, held to one context and one namespace. So certificates, tokens, exec plugins and proxies
/// work as they do in a terminal. The functions that give a result block.
class Kubectl {
public:
    Kubectl() = default;
    Kubectl(const Account& local, const ClusterAccess& access);

    bool isInstalled() const { return m_isInstalled; }
    const Account& local() const { return *m_local; }

    /// The arguments with which the account's runner becomes kubectl.
    QStringList approach(const QStringList& arguments) const { return m_approach + arguments; }
    /// The same for a program in a container. `pod` may also be `job/NAME`.
    QStringList approachInside(const QString& pod, const QString& container, const QStringList& command) const;

    CommandResult run(const QStringList& arguments, const QByteArray& input = {}) const;
    CommandResult runInside(const QString& pod, const QString& container, const QStringList& command,
                            const QByteArray& input = {}) const;
    /// An error has the code Unreachable if a later try may work.
    Result<QJsonObject> get(const QString& path) const;
    /// The items at a path that lists objects.
    Result<QJsonArray> list(const QString& path) const;
    /// Objects that exist already are left as they are.
    Result<> create(const QList<QJsonObject>& objects) const;

    /// The API's path of a kind's objects in the namespace.
    QString pathOf(const QString& resource) const;

private:
    CommandResult finish(const QStringList& approach, const QByteArray& input) const;

    const Account* m_local = nullptr;
    QStringList m_approach;
    QString m_namespace;
    bool m_isInstalled = false;
};

/// What kubectl has printed on a failure, as one sentence.
QString complaintIn(const QString& errors);
/// With the code Unreachable unless the API server has refused for good.
Error errorOf(const CommandResult& result);

Result<QList<KubeContext>> contextsOf(const Account& local, const QString& kubeconfig);

} // namespace ty::server::kube
