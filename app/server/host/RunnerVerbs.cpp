#include "app/server/host/RunnerVerbs.h"

#include "models/core/Text.h"

namespace ty::server {

void configureSession(QProcess& process, const TaskFolder& folder, const QString& terminalSize,
                      const QStringList& command)
{
    folder.owner->configureRunner(process,
                                  folder.approach + QStringList{"exec", fromUtf8(folder.path), terminalSize} + command);
}

void configureViewer(QProcess& process, const TaskFolder& folder, bool isPrivate)
{
    folder.owner->configureRunner(process, {"view", fromUtf8(folder.path), isPrivate ? "private" : "shared"});
}

void configureTunnel(QProcess& process, const TaskFolder& folder, quint64 marker, int port)
{
    folder.owner->configureRunner(process, folder.approach
                                               + QStringList{"tunnel", QString::number(marker), QString::number(port)});
}

void configureProbe(QProcess& process, const Account& account, const QString& action)
{
    account.configureRunner(process, {"source", action});
}

} // namespace ty::server
