#pragma once

#include "app/server/host/Account.h"

#include <QProcess>

namespace ty::server {

/// Sets `process` up as a session in a running task, which speaks the frames of app/common/protocol/Frames.h.
/// `terminalSize` is "COLUMNS ROWS", or empty for pipes.
void configureSession(QProcess& process, const TaskFolder& folder, const QString& terminalSize,
                      const QStringList& command);

/// Sets `process` up as the runner's `source` verb.
void configureProbe(QProcess& process, const Account& account, const QString& action);

} // namespace ty::server
