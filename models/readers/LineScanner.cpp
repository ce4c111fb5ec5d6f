#include "models/readers/LineScanner.h"

#include "models/readers/Words.h"

namespace ty::readers {
namespace {

constexpr std::int64_t longestLine = 1 << 20;

} // namespace

bool LineScanner::read(const OpenFile& file, FindingsOfFile& findings)
{
    if (m_isAbandoned)
        return false;
    const std::string text = file.read(m_offset, longestLine);
    std::string_view rest = text;
    for (size_t end = rest.find('\n'); end != std::string_view::npos && !m_isAbandoned; end = rest.find('\n')) {
        takeText(rest.substr(0, end), file, findings);
        rest.remove_prefix(end + 1);
    }
    m_offset += std::ssize(text) - std::ssize(rest);
    if (std::ssize(rest) == longestLine)
        abandon();
    return std::ssize(text) == longestLine;
}

void LineScanner::finish(const OpenFile& file, FindingsOfFile& findings)
{
    if (!m_isAbandoned)
        takeText(file.read(m_offset, longestLine), file, findings);
    abandon();
}

void LineScanner::takeText(std::string_view line, const OpenFile& file, FindingsOfFile& findings)
{
    constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
    if (line.starts_with(byteOrderMark))
        line.remove_prefix(byteOrderMark.size());
    if (!trimmed(line).empty())
        takeLine(line, file, findings);
}

} // namespace ty::readers
