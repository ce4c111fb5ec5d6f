#pragma once

#include <QByteArray>
#include <QMap>
#include <QString>

namespace ty::server {

/// The paths of the runners that are installed, by the processor as `uname -m` names it. Those for other processors
/// lie beside `ownRunner`, with a name such as `trainyard-runner.aarch64`.
QMap<QString, QString> runnersBeside(const QString& ownRunner);
/// Empty if it cannot be read.
QByteArray runnerBytes(const QString& path);
QString noRunnerFor(const QString& processor);

} // namespace ty::server
