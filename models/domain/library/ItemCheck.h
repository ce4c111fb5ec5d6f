#pragma once

#include "models/domain/library/Library.h"

namespace ty {

/// What is wrong with an item that is to go into the library, without a look at the disk. Fields are named as in the
/// item's flat form.
QList<FieldError> checkItem(const LibraryItem& item, const Library& library);

/// The credentials that a spec names and the project lacks, or that are of the wrong type for their place.
QList<FieldError> checkCredentials(const JobSpec& spec, const Library& library, const QString& project);

} // namespace ty
