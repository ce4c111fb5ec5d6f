#include "app/server/engines/remote/Runners.h"

#include "models/core/Text.h"

#include <QDir>

#include <sys/utsname.h>

namespace ty::server {

QMap<QString, QString> runnersBeside(const QString& ownRunner)
{
    const QFileInfo own(ownRunner);
    QMap<QString, QString> runners;
    for (const QFileInfo& other : own.dir().entryInfoList({own.fileName() + ".*"}, QDir::Files))
        runners[other.suffix()] = other.filePath();
    utsname system = {};
    ::uname(&system);
    runners[system.machine] = ownRunner;
    return runners;
}

QByteArray runnerBytes(const QString& path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

QString noRunnerFor(const QString& processor)
{
    return Tr::tr("This installation of Trainyard has no runner for %1. The portable archive has one for x86_64 and "
                  "one for aarch64.")
        .arg(processor);
}

} // namespace ty::server
