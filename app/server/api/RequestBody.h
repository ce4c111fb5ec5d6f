#pragma once

#include "app/server/api/RouteCall.h"
#include "models/document/KeyTable.h"

namespace ty::server {

/// `example` shows what is wanted, if the body is no map.
template <class T>
Result<T> readBody(const RouteCall& call, const QList<Key<T>>& keys, const QString& example)
{
    const DocumentNode document = TRY(parseDocument(call.body()));
    T value;
    QList<FieldError> errors;
    if (const FieldReader in(document, errors); in.expectMap(example))
        readKeys(in, keys, value);
    return errors.isEmpty() ? Result(value) : Error::at(errors);
}

} // namespace ty::server
