#pragma once

#include "models/core/Result.h"

#include <QByteArray>

// The JSON form of the domain's values, in the API and in the store. The types that have one are listed at the end of
// Wire.cpp, which keeps the JSON library out of every other file.
namespace ty {

enum class JsonLayout { Compact, Indented };

template <class T>
QByteArray toJson(const T& value, JsonLayout layout = JsonLayout::Compact);

/// Members that the text lacks keep their defaults, and unknown ones are ignored.
template <class T>
Result<T> fromJson(const QByteArray& text);

/// The status that an error has in HTTP. As JSON, an error is an RFC 9457 problem document.
int httpStatus(ErrorCode code);
std::optional<Error> problemFromJson(const QByteArray& text);

} // namespace ty
