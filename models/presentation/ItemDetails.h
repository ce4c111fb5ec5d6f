#pragma once

#include "models/domain/library/Library.h"
#include "models/domain/library/LibraryItem.h"
#include "models/presentation/JobDetails.h"

// A library item for a person to read, the same in the console and on the command line.
namespace ty {

/// One line: what kind of thing it is, and where or how large.
QString briefOf(const LibraryItem& item);
/// An environment's frameworks with their versions: "torch 2.5.1 · Python 3.12".
QString softwareOf(const LibraryItem& item);
QList<Detail> itemDetails(const LibraryItem& item);

} // namespace ty
