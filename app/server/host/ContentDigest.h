#pragma once

#include <filesystem>
#include <string>

namespace ty::server {

/// The file's SHA-256, in hexadecimal. Throws std::filesystem::filesystem_error if it cannot be read.
std::string contentOf(const std::filesystem::path& file);

} // namespace ty::server
