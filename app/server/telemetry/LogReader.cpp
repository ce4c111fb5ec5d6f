#include "app/server/telemetry/LogReader.h"

#include "app/server/telemetry/TextScan.h"
#include "models/core/Text.h"
#include "models/domain/telemetry/LogText.h"

#include <algorithm>
#include <cstring>
#include <ranges>

namespace ty::server {
namespace {

constexpr qint64 blockBytes = run::indexBlockBytes;
constexpr qint64 shownLineBytes = 16 * KiB;

QString shownText(std::string_view bytes)
{
    return lastDrawing(fromUtf8(bytes)).toString();
}

} // namespace

LogReader::LogReader(const TaskFolder& folder)
    : m_log(folder.read(folder.log())),
      m_isOutOfReach(!m_log && errno == Account::unreachable && !folder.owner->name().isEmpty()),
      m_index(folder.read(folder.lineIndex())), m_size(m_log ? m_log.size() : 0),
      m_blocks(m_index ? std::min<qint64>(m_index.size() / 8, m_size / blockBytes) : 0)
{
}

std::string LogReader::read(qint64 offset, qint64 length) const
{
    return offset < m_size ? m_log.readAt(offset, std::min(length, m_size - offset)) : std::string();
}

qint64 LogReader::feedsThrough(qint64 block) const
{
    qint64 feeds = 0;
    if (const std::string entry = block < 0 ? "" : m_index.readAt(block * 8, 8); entry.size() == sizeof feeds)
        std::memcpy(&feeds, entry.data(), sizeof feeds);
    return std::clamp<qint64>(feeds, 0, m_size);
}

qint64 LogReader::lineCount() const
{
    qint64 feeds = feedsThrough(m_blocks - 1);
    for (qint64 offset = m_blocks * blockBytes; offset < m_size; offset += blockBytes)
        feeds += countLineFeeds(read(offset, blockBytes));
    return feeds + (m_size > 0 && read(m_size - 1, 1) != "\n" ? 1 : 0);
}

qint64 LogReader::offsetOfLine(qint64 number) const
{
    if (number <= 1)
        return 0;
    const qint64 block = *std::ranges::partition_point(std::views::iota(qint64(0), m_blocks),
                                                       [&](qint64 each) { return feedsThrough(each) < number - 1; });
    qint64 feeds = feedsThrough(block - 1);
    for (qint64 offset = block * blockBytes; offset < m_size; offset += blockBytes) {
        const std::string bytes = read(offset, blockBytes);
        for (size_t at = bytes.find('\n'); at != std::string::npos; at = bytes.find('\n', at + 1)) {
            if (++feeds == number - 1)
                return offset + static_cast<qint64>(at) + 1;
        }
    }
    return m_size;
}

/// A progress bar shows its end, and anything else its beginning.
LogLine LogReader::longLine(qint64 number, qint64 begin, qint64 end) const
{
    std::string ending = read(std::max(begin, end - shownLineBytes), std::min(shownLineBytes, end - begin));
    while (ending.ends_with('\n') || ending.ends_with('\r'))
        ending.pop_back();
    if (ending.find('\r') != std::string::npos)
        return {number, shownText(ending)};
    return {number, shownText(read(begin, shownLineBytes)), true};
}

LogPage LogReader::page(qint64 first, qint64 count) const
{
    LogPage page{m_size, lineCount()};
    qint64 number = first < 0 ? std::max<qint64>(1, page.totalLines + first + 1) : first;
    qint64 offset = offsetOfLine(number);
    std::string buffer;
    std::string_view rest;
    for (; offset < m_size && page.lines.size() < count; ++number) {
        if (std::ssize(rest) <= shownLineBytes && offset + std::ssize(rest) < m_size)
            rest = buffer = read(offset, blockBytes);
        const std::string_view line = rest.substr(0, rest.find('\n'));
        if (std::ssize(line) > shownLineBytes) {
            const qint64 next = std::max(offsetOfLine(number + 1), offset + 1);
            page.lines << longLine(number, offset, next);
            offset = next;
            rest = {};
            continue;
        }
        page.lines << LogLine{number, shownText(line)};
        offset += std::ssize(line) + 1;
        rest.remove_prefix(std::min(rest.size(), line.size() + 1));
    }
    return page;
}

QStringList LogReader::tail(qint64 count) const
{
    QStringList lines;
    for (const LogLine& line : page(-count, count).lines)
        lines << plainLogLine(line.text);
    return lines;
}

QString asOneLine(const QString& text)
{
    constexpr qsizetype longestMessage = 300;
    const QString line = text.simplified();
    return line.size() > longestMessage ? line.left(longestMessage) + "…" : line;
}

QString lastOutputIn(const QStringList& lastLines)
{
    const auto line = std::find_if(lastLines.rbegin(), lastLines.rend(), [](const QString& text) {
        return !text.trimmed().isEmpty() && !text.startsWith(fromUtf8(run::installLinePrefix));
    });
    return line == lastLines.rend() ? QString() : asOneLine(*line);
}

} // namespace ty::server
