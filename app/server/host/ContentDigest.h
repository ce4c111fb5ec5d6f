#pragma once

#include "app/common/system/File.h"

#include <string>

namespace ty::server {

/// The file's SHA-256, in hexadecimal. Throws fs::filesystem_error if it cannot be read.
std::string contentOf(const fs::path& file);

} // namespace ty::server
