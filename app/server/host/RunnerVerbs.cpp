#include "app/server/host/RunnerVerbs.h"

#include "models/core/Text.h"

namespace ty::server {

void configureSession(QProcess& process, const TaskFolder& folder, const QString& terminalSize,
                      const QStringList& command)
{
    folder.owner->configureRunner(process,
                                  folder.approach + QStringList{"exec", fromUtf8(folder.path), terminalSize} + command);
}

void configureProbe(QProcess& process, const Account& account, const QString& action)
{
    account.configureRunner(process, {"source", action});
}

} // namespace ty::server
