#include "models/client/session/ServerSession.h"

#include "models/wire/Wire.h"

#include <QDir>

namespace ty {

ServerSession::ServerSession(ServerLocator locator, QObject* parent) : QObject(parent), m_api(std::move(locator))
{
    m_retry.setSingleShot(true);
    connect(&m_retry, &QTimer::timeout, this, &ServerSession::attempt);
    m_retry.start(0);
}

void ServerSession::connectNow()
{
    m_mayStart = true;
    m_failures = 0;
    m_retry.start(0);
}

void ServerSession::relocate(const ServerLocator& locator)
{
    m_api.relocate(locator);
    connectNow();
}

QString ServerSession::placeName() const
{
    return isRemote() ? QUrl(m_api.locator().remote->url).host() : tr("This computer");
}

QString ServerSession::home() const
{
    return isRemote() && !m_info.home.isEmpty() ? m_info.home : QDir::homePath();
}

void ServerSession::setInfo(const ServerInfo& info)
{
    if (std::exchange(m_info, info).member != info.member)
        emit rightsChanged();
}

void ServerSession::reloadRights()
{
    m_api.serverInfo().then(m_rightsLoad.next(), [this](Result<ServerInfo> info) {
        if (!info)
            return;
        info->machine = m_info.machine; // The stream's may be newer.
        setInfo(*info);
    });
}

ClusterStatus ServerSession::statusOf(const QString& cluster) const
{
    const ClusterStatus* status = findStatus(m_clusters, cluster);
    return status ? *status : ClusterStatus{cluster};
}

void ServerSession::reloadClusters()
{
    m_api.clusterStatuses().then(m_clustersLoad.next(), [this](const Result<Page<ClusterStatus>>& page) {
        if (page && page->items != m_clusters)
            emit clustersChanged(std::exchange(m_clusters, page->items));
    });
}

void ServerSession::attempt()
{
    defer([this](const Owner& owner) {
        return follow(owner);
    }).then(m_connection.next(), [this](const Result<>& ended) { lose(ended.error()); });
}

Async<Result<>> ServerSession::follow(Owner owner)
{
    if (m_mayStart)
        CO_TRY(co_await m_api.locator().ensureRunning().on(owner));
    const ServerInfo info = CO_TRY(co_await m_api.serverInfo().on(owner));
    setInfo(info);
    const Page<LibraryItem> library = CO_TRY(co_await m_api.wholeLibrary().on(owner));
    setLibrary(library.items);
    std::ignore = co_await m_api.watch(m_lastEventId, [this](const ServerEvent& event) { handle(event); }).on(owner);
    co_return Error{ErrorCode::Unreachable, tr("The connection to the server was lost.")};
}

void ServerSession::reloadLibrary()
{
    m_api.wholeLibrary().then(m_libraryLoad.next(), [this](const Result<Page<LibraryItem>>& page) {
        if (page)
            setLibrary(page->items);
    });
}

void ServerSession::adopt(const LibraryItem& item)
{
    QList<LibraryItem> items = m_library.items;
    if (const auto same = std::ranges::find(items, item.key(), &LibraryItem::key); same != items.end())
        *same = item;
    else
        items << item;
    setLibrary(items);
    reloadLibrary();
}

void ServerSession::setLibrary(const QList<LibraryItem>& items)
{
    if (const Library before = std::exchange(m_library, {items, m_info.user}); before.items != items)
        emit libraryChanged(before);
}

void ServerSession::handle(const ServerEvent& event)
{
    if (!event.id.isEmpty())
        m_lastEventId = event.id;
    if (event.type == "job") {
        if (const auto job = fromJson<JobSummary>(event.data))
            emit jobChanged(*job);
    } else if (event.type == "deleted") {
        if (const auto job = fromJson<JobReference>(event.data))
            emit jobDeleted(job->id);
    } else if (event.type == "machine") {
        if (const auto machine = fromJson<Machine>(event.data))
            m_info.machine = *machine;
        emit machineChanged();
    } else if (event.type == "library") {
        reloadLibrary();
        reloadClusters();
    } else if (event.type == "clusters") {
        reloadClusters();
    } else if (event.type == "viewers") {
        emit viewersChanged();
    } else if (event.type == "queue") {
        emit queueChanged();
    } else if (event.type == "audit") {
        emit auditGrew();
    } else if (event.type == "members") {
        reloadRights();
        emit membersChanged();
    } else if (event.type == "snapshot") {
        reloadRights();
        reloadLibrary(); // It may have changed just before the stream began.
        emit listingBegan();
        m_lastEventId.clear();
    } else if (event.type == "jobs") {
        if (const auto jobs = fromJson<QList<JobSummary>>(event.data))
            emit listingGrew(*jobs);
        setState(State::Live); // The older jobs may take seconds more.
    } else if (event.type == "ready" || event.type == "resumed") {
        if (event.type == "ready")
            emit listingEnded();
        reloadClusters();
        m_failures = 0;
        m_mayStart = true;
        setState(State::Live);
    } else if (event.type == "stopping") {
        m_mayStart = isRemote();
    }
}

void ServerSession::lose(const Error& error)
{
    if (isRemote() && (error.code == ErrorCode::Unauthorized || error.code == ErrorCode::Untrusted)) {
        QString message = error.message;
        if (error.code == ErrorCode::Untrusted)
            message = tr("The certificate of %1 is not one that you have trusted.").arg(placeName());
        else if (error.message.contains("Bearer"))
            message = tr("You are not signed in to %1.").arg(placeName());
        setState(State::SignedOut, message);
        return;
    }
    m_retry.start(std::chrono::milliseconds(250 << std::min(m_failures++, 3)));
    if (m_mayStart)
        setState(State::Lost, error.message);
    else
        setState(State::Stopped, tr("The server was stopped."));
}

void ServerSession::setState(State state, const QString& problem)
{
    if (state == m_state && problem == m_problem)
        return;
    m_state = state;
    m_problem = problem;
    emit stateChanged();
}

} // namespace ty
