#pragma once

#include "app/common/system/File.h"

// Neither follows a link, enters a mount, or is put off by read-only folders. Each says whether it is gone.
namespace ty::sys {

bool removeEntry(const File& folder, const std::string& name);
bool removeTree(const std::string& path);

/// Also of a bind mount.
bool isMountPoint(const std::string& folder);

} // namespace ty::sys
