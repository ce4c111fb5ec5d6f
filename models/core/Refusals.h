#pragma once

#include "models/core/Result.h"

#include <QStringList>

// What several routes, commands or pages say alike.
namespace ty {

Error noSuchJob(const QString& id);
QString noSuchProject(const QString& name);
QString noSuchTask(const QString& name, const QStringList& tasks);
QString notWritten(const QString& file, const QString& cause);
QString notConnected();

} // namespace ty
