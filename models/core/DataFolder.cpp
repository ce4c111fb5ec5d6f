#include "models/core/DataFolder.h"

#include "models/core/Paths.h"
#include "models/core/Text.h"

#include <QDir>
#include <QStandardPaths>
#include <QSysInfo>
#include <QUuid>

namespace ty {

DataFolder DataFolder::standard()
{
    const QString chosen = qEnvironmentVariable("TRAINYARD_HOME");
    if (!chosen.isEmpty())
        return {absolutePath(chosen, QDir::currentPath())};
    return {QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/trainyard"};
}

QString DataFolder::newScratchPath() const
{
    return scratch() + '/' + QUuid::createUuid().toString(QUuid::Id128);
}

QByteArray DataFolder::thisHost()
{
    return QSysInfo::machineHostName().toUtf8() + '\n' + QSysInfo::bootUniqueId() + '\n';
}

std::optional<QString> DataFolder::whyUsedElsewhere() const
{
    QFile file(hostFile());
    if (!file.open(QIODevice::ReadOnly))
        return std::nullopt;
    // The name alone changes when a computer is renamed, and the boot's id alone when it is rebooted.
    const QByteArrayList user = file.readAll().split('\n');
    const QByteArrayList own = thisHost().split('\n');
    if (user.size() < 2 || user[0] == own[0] || user[1] == own[1])
        return std::nullopt;
    return Tr::tr("The computer %1 uses the data folder %2. Work there, or set TRAINYARD_HOME to a folder for this "
                  "computer. If neither a server nor a job runs there any more, remove %3.")
        .arg(QString::fromUtf8(user[0]), path, hostFile());
}

} // namespace ty
