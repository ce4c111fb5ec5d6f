#pragma once

#include "app/common/system/File.h"

namespace ty::sys {

/// Fills the empty file `to`. Where the file system can, the two share their blocks until one of them is written.
bool copyBytes(const File& from, const File& to);

bool haveSameBytes(const File& one, const File& other);

} // namespace ty::sys
