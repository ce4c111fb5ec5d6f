#pragma once

#include "models/core/Result.h"

#include <QStringList>

namespace ty {

/// Whether `field` is `path`, or lies below it.
bool isAtOrBelow(const QString& field, const QString& path);

/// Removes the errors at or below `path`, and returns them relative to it.
QList<FieldError> takeErrors(QList<FieldError>& errors, const QString& path);

/// The row that `[2].path` or `.name` means, or -1. Of two rows with one name, the second has the error.
qsizetype rowOfField(const QString& field, const QStringList& names);

QString messagesOf(const QList<FieldError>& errors);

/// Without the names of the fields, which mean nothing outside a file.
QString messagesOrText(const Error& error);

} // namespace ty
