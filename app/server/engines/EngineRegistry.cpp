#include "app/server/engines/EngineRegistry.h"

#include "app/server/engines/ClusterKind.h"

namespace ty::server {

Sites::Sites(const LibraryService& library, const Accounts& accounts, QString runnerProgram)
    : m_library(library), m_accounts(accounts), m_runnerProgram(std::move(runnerProgram))
{
    connect(&library, &LibraryService::changed, this, &Sites::followLibrary);
    QMetaObject::invokeMethod(this, &Sites::followLibrary, Qt::QueuedConnection);
}

Site* Sites::find(const QString& cluster, const QString& account)
{
    const LibraryItem* item = m_library.library().find(LibraryKind::Cluster, cluster);
    if (!item || !item->access.isCluster())
        return nullptr;
    const Account& local = m_accounts.named(account);
    Site*& site = m_sites[{item->name, &local, *item->access.engine}];
    const bool isNew = !site;
    if (isNew) {
        site = makeSite(*item, local, m_runnerProgram, this);
        connect(site, &Site::changed, this, [this, site = site] { emit changed(site); });
    }
    site->configure(*item);
    if (isNew)
        emit added(site);
    return site;
}

QStringList Sites::clusters() const
{
    QStringList names;
    for (const LibraryItem& item : m_library.library().items) {
        if (item.kind == LibraryKind::Cluster && item.access.isCluster())
            names << item.name;
    }
    return names;
}

void Sites::followLibrary()
{
    const QStringList names = clusters();
    for (const auto& [key, site] : std::map(m_sites)) {
        if (const auto& [name, account, engine] = key; names.contains(name) && engineOf(name) == engine)
            find(name, account->name());
        else
            site->close();
    }
    // A member may have no account on a cluster, so theirs is only tried once they use it.
    for (const QString& name : m_accounts.isTeam() ? QStringList() : names)
        find(name, {})->wake();
}

} // namespace ty::server
