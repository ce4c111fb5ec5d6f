#include "app/server/engines/EngineRegistry.h"

#include "app/server/engines/ClusterKind.h"

namespace ty::server {

EngineRegistry::EngineRegistry(const LibraryService& library, const Accounts& accounts, QString runnerProgram)
    : m_library(library), m_accounts(accounts), m_runnerProgram(std::move(runnerProgram))
{
    connect(&library, &LibraryService::changed, this, &EngineRegistry::followLibrary);
    QMetaObject::invokeMethod(this, &EngineRegistry::followLibrary, Qt::QueuedConnection);
}

ClusterConnection* EngineRegistry::find(const QString& cluster, const QString& account)
{
    const LibraryItem* item = m_library.library().find(LibraryKind::Cluster, cluster);
    if (!item || !item->access.isCluster())
        return nullptr;
    const Account& local = m_accounts.named(account);
    ClusterConnection*& connection = m_engines[{item->name, &local, *item->access.engine}];
    const bool isNew = !connection;
    if (isNew) {
        connection = makeConnection(*item, local, m_runnerProgram, this);
        connect(connection, &ClusterConnection::changed, this,
                [this, connection = connection] { emit changed(connection); });
    }
    connection->configure(*item);
    if (isNew)
        emit added(connection);
    return connection;
}

QStringList EngineRegistry::clusters() const
{
    QStringList names;
    for (const LibraryItem& item : m_library.library().items) {
        if (item.kind == LibraryKind::Cluster && item.access.isCluster())
            names << item.name;
    }
    return names;
}

void EngineRegistry::followLibrary()
{
    const QStringList names = clusters();
    for (const auto& [key, connection] : std::map(m_engines)) {
        if (const auto& [name, account, engine] = key; names.contains(name) && engineOf(name) == engine)
            find(name, account->name());
        else
            connection->close();
    }
    // A member may have no account on a cluster, so theirs is only tried once they use it.
    for (const QString& name : m_accounts.isTeam() ? QStringList() : names)
        find(name, {})->wake();
}

} // namespace ty::server
