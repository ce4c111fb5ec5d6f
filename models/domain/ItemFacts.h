#pragma once

#include "models/domain/JobFacts.h"
#include "models/domain/Library.h"
#include "models/domain/LibraryItem.h"

// A library item for a person to read, the same in the console and on the command line.
namespace ty {

/// One line: what kind of thing it is, and where or how large.
QString briefOf(const LibraryItem& item);
/// An environment's frameworks with their versions: "torch 2.5.1 · Python 3.12".
QString softwareOf(const LibraryItem& item);
QList<Fact> itemFacts(const LibraryItem& item);

} // namespace ty
