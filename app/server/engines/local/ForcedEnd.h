#pragma once

#include "app/server/host/Account.h"

#include <QDeadlineTimer>
#include <QTimer>

namespace ty::server {

/// Ends a job on a team server as whose account nothing can be done any more, through the root helper.
class ForcedEnd : public QObject {
    Q_OBJECT
public:
    ForcedEnd(const TaskFolder& folder, Duration grace);

    void skipGrace() { m_graceEnd = {}; }

signals:
    /// No process of the job is left.
    void done();

private:
    void proceed();

    QString m_jobFolder;
    QDeadlineTimer m_graceEnd;
    QProcess m_helper;
    QTimer m_pause; ///< Goes first, and the connection to the helper with it.
};

} // namespace ty::server
