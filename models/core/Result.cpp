#include "models/core/Result.h"

#include "models/core/Text.h"

namespace ty {

QString FieldError::toString() const
{
    const QString text = field.isEmpty() ? message : field + ": " + message;
    return line ? Tr::tr("line %1: %2").arg(QString::number(*line), text) : text;
}

Error Error::at(const QList<FieldError>& fields, ErrorCode code)
{
    return {code, linesOf(fields, &FieldError::toString), fields};
}

} // namespace ty
