#pragma once

#include <cstdint>
#include <string_view>

namespace ty {

/// A CRC-32C, rotated and offset as the records of an event file have it.
std::uint32_t maskedCrc32c(std::string_view bytes);

} // namespace ty
