#include "models/core/Refusals.h"

#include "models/core/Text.h"

namespace ty {

Error noSuchJob(const QString& id)
{
    return {ErrorCode::NotFound, Tr::tr("There is no job with the id %1.").arg(inQuotes(id))};
}

QString noSuchProject(const QString& name)
{
    return Tr::tr("There is no project named %1.").arg(inQuotes(name));
}

QString noSuchTask(const QString& name, const QStringList& tasks)
{
    return Tr::tr("The job has no task named %1.").arg(inQuotes(name)) + suggestion(name, tasks);
}

QString notWritten(const QString& file, const QString& cause)
{
    return Tr::tr("%1 could not be written: %2.").arg(file, cause);
}

QString notConnected()
{
    return Tr::tr("The server is not connected.");
}

} // namespace ty
