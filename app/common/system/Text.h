#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ty::sys {

std::string inQuotes(const std::string& text);

/// The first five in quotes, and how many more there are.
std::string listInQuotes(const std::vector<std::string>& names);

std::string sizeText(std::int64_t bytes);

std::string lowerCase(std::string text);

/// A separator at the very end starts no further part.
std::vector<std::string> split(const std::string& text, char separator);

std::string replaced(std::string text, const std::string& from, const std::string& to);

/// The lines that are not blank, trimmed and without a terminal's escape sequences.
std::vector<std::string> plainLines(std::string_view text);

} // namespace ty::sys
