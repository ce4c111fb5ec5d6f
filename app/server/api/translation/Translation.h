#pragma once

#include "app/server/api/Route.h"

#include <QJsonArray>
#include <QJsonObject>

// What the dialects have in common.
namespace ty::server {

http::Response jsonReply(const QJsonObject& body, int status = 200);

template <class T>
QJsonValue orNull(const std::optional<T>& value)
{
    return value ? QJsonValue(*value) : QJsonValue();
}
QJsonValue orNull(const std::optional<Time>& time);

/// Each is a regular expression for the start of a job file's field, and what stands in its place. The first that
/// matches counts.
using FieldNames = QList<std::pair<QString, QString>>;
Error renamed(Error error, const FieldNames& names);

/// A cloud appends the parameters to any command. Here a command of several parts gets them only if its last one
/// plainly starts a training. Any other is left for the usual check, which asks where they go.
Command takingParametersAtItsEnd(const QString& script);

/// A library name that is free in the project.
QString freeItemName(const Library& library, LibraryKind kind, const QString& wanted, const QString& project);

} // namespace ty::server
