#include "app/server/host/Log.h"

#include <QRegularExpression>

namespace ty::server {

Q_LOGGING_CATEGORY(logApi, "trainyard.api", QtInfoMsg)
Q_LOGGING_CATEGORY(logClusters, "trainyard.clusters", QtInfoMsg)
Q_LOGGING_CATEGORY(logCommands, "trainyard.commands", QtInfoMsg)
Q_LOGGING_CATEGORY(logJobs, "trainyard.jobs", QtInfoMsg)
Q_LOGGING_CATEGORY(logScheduler, "trainyard.scheduler", QtInfoMsg)
Q_LOGGING_CATEGORY(logServer, "trainyard.server", QtInfoMsg)
Q_LOGGING_CATEGORY(logStorage, "trainyard.storage", QtInfoMsg)

QByteArray forLog(const QString& text)
{
    static const QRegularExpression control(R"(\p{C})");
    return text.simplified().left(1000).replace(control, "?").toUtf8();
}

} // namespace ty::server
