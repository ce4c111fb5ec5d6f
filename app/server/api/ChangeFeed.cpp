#include "app/server/api/ChangeFeed.h"

#include "models/core/Limits.h"
#include "models/domain/access/ServerInfo.h"

#include <QRandomGenerator>

namespace ty::server {
namespace {

constexpr size_t keptChanges = 10'000;
constexpr qsizetype keptBytes = 16 * MiB;

} // namespace

QByteArray serverSentEvent(const QByteArray& type, const QByteArray& json, const QByteArray& id)
{
    return (id.isEmpty() ? QByteArray() : "id: " + id + '\n') + "event: " + type + "\ndata: " + json + "\n\n";
}

void beginEventStream(http::Exchange& exchange)
{
    exchange.beginStream("text/event-stream");
    auto* heartbeat = new QTimer(&exchange);
    QObject::connect(heartbeat, &QTimer::timeout, &exchange, [&exchange] {
        if (!exchange.isCongested())
            exchange.send(":\n\n");
    });
    heartbeat->start(std::chrono::seconds(5));
}

ChangeFeed::ChangeFeed(const JobStore& store, const JobRepository& repository, const Dispatcher& dispatcher,
                       const LibraryService& library, const MemberStore& members)
    : m_store(store), m_dispatcher(dispatcher), m_members(members),
      m_epoch(QByteArray::number(QRandomGenerator::system()->generate(), 16))
{
    connect(&repository, &JobRepository::changed, this,
            [this](const Job& job) { add("job", toJson(job.summary()), job.spec.project); });
    connect(&repository, &JobRepository::removed, this,
            [this](const QString& id, const QString& project) { add("deleted", toJson(JobReference{id}), project); });
    connect(&members, &MemberStore::changed, this, [this](const Member& before, const Member& after) {
        add("members", "{}", {}, before.roles.keys() == after.roles.keys() ? QString() : after.name);
    });
    connect(&library, &LibraryService::changed, this, [this] { add("library", "{}"); });
    connect(&dispatcher, &Dispatcher::machineChanged, this,
            [this](const Machine& machine) { add("machine", toJson(machine)); });
}

void ChangeFeed::add(const QByteArray& type, const QByteArray& json, const QString& project, const QString& member)
{
    m_changes.push_back({serverSentEvent(type, json, idOf(end())), project, member});
    m_bytes += m_changes.back().event.size();
    while (m_changes.size() > keptChanges || m_bytes > keptBytes) {
        m_bytes -= m_changes.front().event.size();
        m_changes.pop_front();
        ++m_first;
    }
    emit grew();
}

Result<> ChangeFeed::serve(http::Exchange& exchange, const QString& member, const QByteArray& lastEventId)
{
    if (m_watchers >= limits::watchers)
        return Error{ErrorCode::TooManyTries,
                     tr("The change stream has %L1 clients, which is its limit.").arg(limits::watchers)};
    ++m_watchers;
    connect(&exchange, &QObject::destroyed, this, [this] { --m_watchers; });
    beginEventStream(exchange);
    const auto place = std::make_shared<Place>(Place{member});
    if (lastEventId.startsWith(m_epoch + '-'))
        place->next = std::min(lastEventId.sliced(m_epoch.size() + 1).toLongLong(), end() - 1) + 1;
    if (place->next >= m_first)
        exchange.send(serverSentEvent("resumed", "{}"));
    const auto proceed = [this, &exchange, place] { catchUp(exchange, *place); };
    connect(this, &ChangeFeed::grew, &exchange, proceed);
    connect(&exchange, &http::Exchange::drained, this, proceed);
    proceed();
    return {};
}

void ChangeFeed::beginListing(http::Exchange& exchange, Place& place) const
{
    place = {place.member, end(), std::numeric_limits<qint64>::max()};
    exchange.send(serverSentEvent("snapshot", "{}") + serverSentEvent("machine", toJson(m_dispatcher.machine())));
}

/// A job that changes while the snapshot is on its way is sent again after it.
void ChangeFeed::catchUp(http::Exchange& exchange, Place& place) const
{
    const Member reader = m_members.find(place.member).value_or(Member{.disabled = true});
    while (!reader.disabled && !exchange.isCongested()) {
        if (place.listingBefore) {
            const std::optional<QByteArray> page = m_store.summaries(*place.listingBefore, reader.roles.keys());
            exchange.send(page ? serverSentEvent("jobs", *page) : serverSentEvent("ready", "{}", idOf(place.next - 1)));
            if (!page)
                place.listingBefore.reset();
        } else if (place.next < m_first) {
            beginListing(exchange, place);
        } else if (place.next < end()) {
            const Change& change = m_changes[place.next++ - m_first];
            if (change.project.isEmpty() || reader.sees(change.project))
                exchange.send(change.event);
            if (!change.member.isEmpty() && change.member == reader.name)
                beginListing(exchange, place);
        } else {
            return;
        }
    }
}

} // namespace ty::server
