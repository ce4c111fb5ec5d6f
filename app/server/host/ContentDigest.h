#pragma once

#include <filesystem>
#include <string>

namespace ty::server {

/// The SHA-256, in hexadecimal.
std::string contentOf(const std::filesystem::path& file);

} // namespace ty::server
