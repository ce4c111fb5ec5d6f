#include "models/document/FieldErrors.h"

#include "models/core/Text.h"

namespace ty {

bool isAtOrBelow(const QString& field, const QString& path)
{
    return field == path || field.startsWith(path + '.') || field.startsWith(path + '[');
}

QList<FieldError> takeErrors(QList<FieldError>& errors, const QString& path)
{
    QList<FieldError> taken;
    errors.removeIf([&](const FieldError& error) {
        const bool isHere = isAtOrBelow(error.field, path);
        if (isHere)
            taken << FieldError{error.field.mid(path.size()), error.message, error.line};
        return isHere;
    });
    return taken;
}

qsizetype rowOfField(const QString& field, const QStringList& names)
{
    if (field.startsWith('.'))
        return names.lastIndexOf(field.sliced(1));
    const qsizetype row = field.startsWith('[') ? field.sliced(1).section(']', 0, 0).toInt() : -1;
    return row < names.size() ? row : -1;
}

QString messagesOf(const QList<FieldError>& errors)
{
    return distinct(textsOf(errors, &FieldError::message)).join('\n');
}

QString messagesOrText(const Error& error)
{
    return error.fields.isEmpty() ? error.message : messagesOf(error.fields);
}

} // namespace ty
