#include "models/domain/DataFolder.h"

#include "models/domain/Paths.h"

#include <QDir>
#include <QStandardPaths>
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

} // namespace ty
