#pragma once

#include "app/common/system/File.h"

namespace ty::sys {

// These two follow no link, enter no mount, and also remove read-only folders. Each says whether the path is gone.
bool removeEntry(const File& folder, const std::string& name);
bool removeTree(const std::string& path);

/// Bind mounts count too.
bool isMountPoint(const std::string& folder);

} // namespace ty::sys
