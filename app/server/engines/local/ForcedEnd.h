#pragma once

#include "app/server/host/Account.h"

#include <QDeadlineTimer>
#include <QTimer>

namespace ty::server {

/// Ends a job through the root helper, for when its account on a team server can no longer be used.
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
    QTimer m_pause; ///< Is destroyed before `m_helper`, which disconnects its signal.
};

} // namespace ty::server
