#pragma once

#include <QLoggingCategory>

namespace ty::server {

// The categories of the server's log. docs/reliability.md says how an admin turns them up.

Q_DECLARE_LOGGING_CATEGORY(logApi)
Q_DECLARE_LOGGING_CATEGORY(logClusters)
Q_DECLARE_LOGGING_CATEGORY(logCommands)
Q_DECLARE_LOGGING_CATEGORY(logJobs)
Q_DECLARE_LOGGING_CATEGORY(logScheduler)
Q_DECLARE_LOGGING_CATEGORY(logServer)
Q_DECLARE_LOGGING_CATEGORY(logStorage)

/// Text from a user or a cluster, fit for one line of the log.
QByteArray forLog(const QString& text);

} // namespace ty::server
