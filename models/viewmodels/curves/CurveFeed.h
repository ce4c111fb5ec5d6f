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
        JobResults results; ///< Only if they are wanted.
    };

    explicit CurveFeed(ServerSession& server, QObject* parent = nullptr);

    /// With an attempt, the curves are as they were at its end.
    void follow(const QStringList& ids, int attempt = 0);
    /// Fetches a job again, with its spec.
    void reload(const QString& id);
    /// Also fetches each job's parameters and provenance.
    void wantResults() { m_wantsResults = true; }
    void setActive(bool active) { m_refresher.setActive(active); }
    const QList<Entry>& entries() const { return m_entries; }
    /// Where all are of one sweep, without its name.
    QString nameOf(const Entry& entry) const;

signals:
    /// The `from` of each of that entry's curves says where it has changed. With -1, only the list of entries has.
    void changed(qsizetype index);

private:
    Async<> fetchStale(Owner owner);
    Async<Result<>> fetch(Owner owner, QString id);
    qsizetype indexOf(const QString& id) const
    {
        return std::ranges::find(m_entries, id, &Entry::id) - m_entries.begin();
    }

    ServerSession& m_server;
    QList<Entry> m_entries;
    int m_attempt = 0;
    QStringList m_stale;
    bool m_wantsResults = false;
    Refresher m_refresher;
};

} // namespace ty
