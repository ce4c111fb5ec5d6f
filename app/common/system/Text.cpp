#include "app/common/system/Text.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <sstream>

namespace ty::sys {

std::string inQuotes(const std::string& text)
{
    return "“" + text + "”";
}

std::string listInQuotes(const std::vector<std::string>& names)
{
    constexpr size_t most = 5;
    std::string text;
    for (size_t i = 0; i < names.size() && i < most; ++i)
        text += (i == 0 ? "" : ", ") + inQuotes(names[i]);
    if (names.size() > most)
        text += " and " + std::to_string(names.size() - most) + " more";
    return text;
}

std::string sizeText(std::int64_t bytes)
{
    constexpr std::array units{" B", " KiB", " MiB", " GiB", " TiB"};
    size_t unit = 0;
    std::int64_t tenths = bytes * 10;
    for (; tenths >= 10'240 && unit + 1 < units.size(); ++unit)
        tenths = (tenths + 512) / 1024;
    const bool isWhole = tenths >= 1000 || tenths % 10 == 0;
    return std::to_string(tenths / 10) + (isWhole ? "" : '.' + std::to_string(tenths % 10)) + units.at(unit);
}

std::string lowerCase(std::string text)
{
    std::ranges::transform(text, text.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
    return text;
}

std::vector<std::string> split(const std::string& text, char separator)
{
    std::vector<std::string> parts;
    std::istringstream stream(text);
    for (std::string part; std::getline(stream, part, separator);)
        parts.push_back(part);
    return parts;
}

std::string replaced(std::string text, const std::string& from, const std::string& to)
{
    for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
        text.replace(at, from.size(), to);
    return text;
}

std::vector<std::string> plainLines(std::string_view text)
{
    std::vector<std::string> lines(1);
    for (size_t i = 0; i < text.size(); ++i) {
        if (text.substr(i).starts_with("\x1b[")) {
            for (i += 2; i < text.size() && text[i] < '@';)
                ++i;
        } else if (text[i] == '\n' || text[i] == '\r') {
            lines.emplace_back();
        } else if (text[i] != ' ' || !lines.back().empty()) {
            lines.back() += text[i];
        }
    }
    for (std::string& line : lines)
        line.erase(line.find_last_not_of(' ') + 1);
    std::erase(lines, std::string());
    return lines;
}

} // namespace ty::sys
