#pragma once

#include "models/client/session/ServerSession.h"

namespace ty {

/// Tells when one of the user's own jobs ends, also if that was while the server was away. A sweep is told of once.
class EndNotices : public QObject {
    Q_OBJECT
public:
    explicit EndNotices(ServerSession& server, QObject* parent = nullptr);

signals:
    /// `id` is the job's or the sweep's.
    void ended(const QString& id, const QString& title, const QString& detail);

private:
    void take(const JobSummary& job);
    /// An empty sweep stands for a job on its own.
    void announceIfOver(const QString& sweep);

    ServerSession& m_server;
    QHash<QString, QString> m_unfinished;               ///< Each job's sweep, by its id.
    QHash<QString, QHash<QString, JobSummary>> m_ended; ///< By sweep, until its last job has ended.
};

} // namespace ty
