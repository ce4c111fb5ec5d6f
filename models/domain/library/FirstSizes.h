#pragma once

#include "models/domain/library/Library.h"

// The compute resources of a new library, such as "All CPUs". They are shares of the server's computer, so they name no
// cluster, but do not suit another.
namespace ty {

void addFirstSizes(Library& library, const Machine& machine);
/// False once somebody has changed it.
bool isFirstSize(const LibraryItem& size);

} // namespace ty
