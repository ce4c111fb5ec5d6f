#pragma once

#include "app/server/access/MemberStore.h"
#include "app/server/http/Exchange.h"
#include "app/server/jobs/queue/Dispatcher.h"

#include <deque>

namespace ty::server {

/// Numbers every change, and serves `GET /watch`: one snapshot, then the changes in order, each only to those who may
/// see it.
class ChangeFeed : public QObject {
    Q_OBJECT
public:
    ChangeFeed(const JobStore& store, const JobRepository& repository, const Dispatcher& dispatcher,
               const LibraryService& library, const MemberStore& members);

    /// Resumes after `lastEventId` if the changes since are still kept, and starts with a snapshot if not.
    Result<> serve(http::Exchange& exchange, const QString& member, const QByteArray& lastEventId);
    void announceQueue() { add("queue", "{}"); }
    void announceAudit() { add("audit", "{}", allProjects); }
    void announceClusters() { add("clusters", "{}"); }
    void announceViewers() { add("viewers", "{}"); }
    /// Tells the watchers that the server is ending on purpose, so that they do not start another.
    void announceStop() { add("stopping", "{}"); }

signals:
    void grew();

private:
    struct Change {
        QByteArray event;
        QString project; ///< Empty if it is for everyone.
        QString member;  ///< Whose projects it changes. They get a new snapshot.
    };

    struct Place {
        QString member;
        qint64 next = 0; ///< The number of the first change that has not been sent.
        std::optional<qint64> listingBefore;
    };

    void add(const QByteArray& type, const QByteArray& json, const QString& project = {}, const QString& member = {});
    void beginListing(http::Exchange& exchange, Place& place) const;
    void catchUp(http::Exchange& exchange, Place& place) const;
    qint64 end() const { return m_first + std::ssize(m_changes); }
    QByteArray idOf(qint64 number) const { return m_epoch + '-' + QByteArray::number(number); }

    const JobStore& m_store;
    const Dispatcher& m_dispatcher;
    const MemberStore& m_members;
    QByteArray m_epoch; ///< Tells this server's numbers from an earlier one's.
    std::deque<Change> m_changes;
    qint64 m_first = 1;
    qsizetype m_bytes = 0;
    int m_watchers = 0;
};

QByteArray serverSentEvent(const QByteArray& type, const QByteArray& json, const QByteArray& id = {});
/// Also sends a comment now and then, by which either side notices a dead connection.
void beginEventStream(http::Exchange& exchange);

} // namespace ty::server
