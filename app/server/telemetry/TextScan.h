#pragma once

#include <cstdint>
#include <string_view>

// Passes over a log's bytes, sixteen at a time. The compiler does not vectorise the plain loops at -O2.
namespace ty::server {

std::int64_t countLineFeeds(std::string_view text);

/// `word` is in lower case, and not empty. Only ASCII's letters have another case here.
bool containsIgnoringCase(std::string_view text, std::string_view word);

} // namespace ty::server
