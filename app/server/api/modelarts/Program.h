#pragma once

#include "app/server/api/Route.h"
#include "app/server/api/translation/Field.h"

#include <QJsonObject>

// What an algorithm and a job say alike: code, parameters, inputs and outputs.
namespace ty::server::modelarts {

/// `data://bucket/folder` for `/bucket/folder/` or `obs://bucket/folder/`. Empty if it is not given or not right.
QString readStoragePath(const Field& path, const RouteCall& call);

/// `code_dir`, `boot_file`, `command` and `engine`. A boot file without a folder is one of `inherited`.
JobSpec readProgram(const Field& in, const RouteCall& call, const QString& inherited = {});
/// What writeProgram() needs to repeat it as it was sent.
QJsonObject noteOnProgram(const Field& in, const JobSpec& spec);
QJsonObject writeProgram(const JobSpec& spec, const QJsonObject& note, const RouteCall& call);

/// Refuses a value that names one of the vendor's own folders.
QString readValue(const Field& in);
QString readType(const Field& parameter);
/// Its value is the default.
DeclaredParameter readParameter(const Field& in);
/// `type` is the one that it was sent with, if that is known. Ours has only “choice” for a choice of any type.
QJsonObject writeParameter(const DeclaredParameter& declared, const QString& type);

/// Of an input or an output.
QString readChannelName(const Field& in);
/// These hand the script the local folder.
Parameter inputParameter(const QString& name);
Parameter outputParameter(const QString& name);
bool namesChannel(const Parameter& parameter);
Output outputNamed(const QString& name);

} // namespace ty::server::modelarts
