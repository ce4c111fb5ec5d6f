#pragma once

#include "models/client/session/ServerSession.h"
#include "models/viewmodels/Refresher.h"

namespace ty {

/// The curves of some jobs, kept up to date with only what has changed.
class CurveFeed : public QObject {
    Q_OBJECT
public:
    struct Entry {
        QString id;
        std::optional<Job> job; ///< Unset until the curves have first arrived.
        CurveSet curves;
        QString problem;
    };

    explicit CurveFeed(ServerSession& server, QObject* parent = nullptr);

    /// With an attempt, the curves are as they were at its end.
    void follow(const QStringList& ids, int attempt = 0);
    /// Fetches a job again, with its spec.
    void reload(const QString& id);
    void setActive(bool active) { m_refresher.setActive(active); }
    const QList<Entry>& entries() const { return m_entries; }
    /// Where all are of one sweep, without its name.
    QString nameOf(const Entry& entry) const;

signals:
    /// The `from` of each of that entry's curves says where it has changed. With -1, only the list of entries has.
    void changed(qsizetype index);

private:
    void fetchNext(QObject* owner);
    void fetchCurves(QObject* owner, const QString& id, const Result<Job>& job);
    qsizetype indexOf(const QString& id) const
    {
        return std::ranges::find(m_entries, id, &Entry::id) - m_entries.begin();
    }

    ServerSession& m_server;
    QList<Entry> m_entries;
    int m_attempt = 0;
    QStringList m_stale;
    QStringList m_round; ///< Those that are being fetched, one after the other.
    Refresher m_refresher;
};

} // namespace ty
