#pragma once

#include "models/document/Document.h"
#include "models/domain/library/LibraryItem.h"

// A library item as a document. People write it flat, as in `{name: torch, kind: conda, path: ~/env}`. The API answers
// with the job's part under `spec`. Both forms are read.
namespace ty {

/// Without `kind`, the document must say which collection it is from. Errors name the keys of the flat form.
Result<LibraryItem> readLibraryItem(const DocumentNode& document, std::optional<LibraryKind> kind = std::nullopt);
DocumentNode writeLibraryItem(const LibraryItem& item);
/// The flat form, without what the server sets.
DocumentNode writeFlatItem(const LibraryItem& item);

/// The flat form's name for a field of the item's spec: `environment.path` is `path`.
QString flatField(LibraryKind kind, const QString& field);

} // namespace ty
