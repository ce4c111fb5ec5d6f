#include "app/server/engines/launch/SpecPathChecks.h"

#include "app/server/host/PathChecks.h"
#include "models/domain/launch/CommandLine.h"

#include <QDir>
#include <QFileInfo>

namespace ty::server {

std::optional<QString> startupError(const Account& account, const QString& file, const QString& folder)
{
    if (folder.startsWith(':'))
        return QDir(folder).exists(file)
                   ? std::nullopt
                   : std::optional(Tr::tr("The built-in code has no file %1.").arg(inQuotes(file)));
    if (folder.isEmpty() && !isAbsolute(file))
        return Tr::tr("Say which folder %1 is in, or give its full path.").arg(inQuotes(file));
    const QString path = isAbsolute(file) ? file : folder + '/' + file;
    const PathInfo info = account.inspect(path);
    if (info.kind == PathInfo::Kind::Missing) {
        const QStringList similar = account.list(path.section('/', 0, -2)).filter('.' + QFileInfo(file).suffix());
        return Tr::tr("The startup file %1 does not exist.").arg(inQuotes(file))
               + (similar.isEmpty() ? QString() : suggestion(file.section('/', -1), similar));
    }
    if (info.kind == PathInfo::Kind::Folder)
        return Tr::tr("%1 is a folder. Choose the file to run.").arg(inQuotes(file));
    if (!info.isReadable)
        return Tr::tr("You have no permission to read %1.").arg(inQuotes(file));
    if (!info.isExecutable && invocationOf({.startupFile = file}).arguments.size() == 1)
        return Tr::tr("%1 is not a .py or .sh file, and is not executable.").arg(inQuotes(file));
    return std::nullopt;
}

QList<FieldError> inputErrors(const Account& account, const JobSpec& spec)
{
    QList<FieldError> errors;
    const auto note = noteInto(errors);
    if (spec.environment)
        note("environment.path", environmentError(account, *spec.environment));
    if (isAbsolute(spec.baseModel) && !spec.isInContainer())
        note("baseModel", pathError(account, spec.baseModel, true));
    for (int i = 0; const DataSource& source : spec.dataSources())
        note(QString("data[%1].path").arg(i++),
             source.path.isEmpty() ? std::nullopt : sourcePathError(account, source.path));
    for (int i = 0; const Output& output : spec.outputs)
        note(QString("outputs[%1].to").arg(i++),
             output.to && !output.to->path.isEmpty() ? destinationError(account, output.to->path) : std::nullopt);
    return errors;
}

QList<FieldError> pathErrors(const Account& account, JobSpec spec)
{
    QList<FieldError> errors;
    const auto note = noteInto(errors);
    if (!spec.workdir.isEmpty())
        note("workdir", pathError(account, spec.workdir));
    const bool isInCopy = !isAbsolute(spec.startupFile) && (!spec.code.isEmpty() || !spec.snapshot.isEmpty());
    if (errors.isEmpty() && !spec.startupFile.isEmpty() && !isInCopy && !spec.isInContainer())
        note("startupFile", startupError(account, spec.startupFile, spec.workdir));
    if (const QString from = spec.checkpointPolicy().from; !from.isEmpty())
        note("checkpoints.from", pathError(account, from, true));
    if (!spec.filesFrom.isEmpty())
        note("filesFrom", pathError(account, spec.filesFrom));
    if (const QString image = spec.isInContainer() ? spec.environment->locations.value(spec.cluster) : QString();
        !image.isEmpty())
        note("environment.path", pathError(account, image, true));
    if (spec.environment && !spec.isInContainer()) // What is a venv on the desktop may be conda's there.
        spec.environment->kind = EnvironmentKind::Host;
    return errors + inputErrors(account, spec);
}

QList<FieldError> refuseVolumes(const JobSpec& spec)
{
    QList<FieldError> errors;
    const auto check = [&errors](const DataSource& source, const QString& field) {
        if (source.isVolume())
            errors << FieldError{
                field, Tr::tr("Only Kubernetes can mount %1. Give its path here instead.").arg(inQuotes(source.url))};
    };
    for (int i = 0; const DataSource& source : spec.dataSources())
        check(source, QString("data[%1]").arg(i++));
    for (int i = 0; const Output& output : spec.outputs)
        check(output.to.value_or(DataSource{}), QString("outputs[%1].to").arg(i++));
    return errors;
}

} // namespace ty::server
