#include "app/server/telemetry/LogSearch.h"

#include "app/server/telemetry/TextScan.h"
#include "models/core/Text.h"

#include <re2/re2.h>

#include <future>

namespace ty::server {
namespace {

constexpr qint64 searchChunkBytes = MiB;
constexpr qint64 overlapBytes = KiB; ///< Of the pieces of one line, so that a match across their border is found.
constexpr qsizetype listedEachSide = 2000;
constexpr size_t npos = std::string_view::npos;

/// Has as many line feeds as `bytes`.
std::string shownBytes(std::string_view bytes)
{
    std::string shown;
    shown.reserve(bytes.size());
    size_t lineStart = 0;
    bool returned = false;
    for (size_t i = 0; i < bytes.size(); ++i) {
        const char c = bytes[i];
        if (c == '\x1b' && i + 1 < bytes.size() && bytes[i + 1] == '[') {
            for (++i; i + 1 < bytes.size() && bytes[i + 1] >= 0x20 && bytes[i + 1] < 0x40;)
                ++i;
            i += i + 1 < bytes.size() && bytes[i + 1] != '\n' ? 1 : 0;
        } else if (c == '\r') {
            returned = true;
        } else {
            if (std::exchange(returned, false) && c != '\n')
                shown.resize(lineStart);
            shown += c;
            if (c == '\n')
                lineStart = shown.size();
        }
    }
    return shown;
}

/// Whole lines, but one that fills a chunk is matched piece by piece.
std::string chunkAt(const LogReader& log, qint64 offset, qint64 end, LogPattern::LastLine lastLine)
{
    std::string chunk = log.read(offset, std::min(searchChunkBytes, end - offset));
    const size_t lastFeed = chunk.rfind('\n');
    if (std::ssize(chunk) == searchChunkBytes ? lastFeed != npos : lastLine == LogPattern::LastLine::Wait)
        chunk.resize(lastFeed + 1);
    return chunk;
}

size_t afterLine(std::string_view text, size_t from)
{
    const size_t feed = text.find('\n', from);
    return feed == npos ? text.size() : feed + 1;
}

} // namespace

Result<LogPattern> LogPattern::expression(const QString& text)
{
    const std::string pattern = text.toStdString();
    RE2::Options options;
    options.set_log_errors(false);
    options.set_never_nl(true);
    options.set_never_capture(true);
    // Alone first, so that the message quotes only what the user typed.
    if (const RE2 plain(pattern, options); !plain.ok())
        return Error{ErrorCode::Invalid,
                     Tr::tr("This is not a valid regular expression: %1").arg(fromUtf8(plain.error()))};
    return LogPattern(std::make_shared<const RE2>("(?m)" + pattern, options));
}

Result<LogPattern> LogPattern::literal(const QString& text)
{
    Result<LogPattern> pattern = expression(QString::fromStdString("(?i)" + RE2::QuoteMeta(text.toStdString())));
    if (pattern && text.toUtf8().size() == text.size())
        pattern->m_word = text.toLower().toStdString();
    return pattern;
}

const LogPattern& LogPattern::errors()
{
    // Not indented lines, which in a traceback are source code.
    static const LogPattern pattern = *expression(
        R"(^(\[\w+\]: ?)?[\w.]*(Error|Exception)(: |$)|^(error|fatal):|^[EF]\d{4} \d|^Killed$)"
        R"(|^(\S.*)?(\b(ERROR|FATAL|CRITICAL)\b|: error: |[Oo]ut of memory|Segmentation fault|command not found|No such file or directory))");
    return pattern;
}

bool LogPattern::advance(const LogReader& log, LogCursor& cursor, LastLine lastLine,
                         const std::function<void(const LogHit&)>& found) const
{
    const std::string chunk = chunkAt(log, cursor.offset, log.size(), lastLine);
    scan(chunk, cursor, found);
    return !chunk.empty();
}

void LogPattern::scan(std::string_view bytes, LogCursor& cursor, const std::function<void(const LogHit&)>& found) const
{
    const bool isPlain = bytes.find('\x1b') == npos && bytes.find('\r') == npos;
    const std::string cleaned = isPlain ? std::string() : shownBytes(bytes);
    const std::string_view shown = isPlain ? bytes : cleaned;
    const re2::StringPiece text(shown.data(), shown.size());
    size_t shownAt = m_word.empty() || containsIgnoringCase(shown, m_word) ? 0 : shown.size();
    size_t bytesAt = 0;
    const auto skipLine = [&] {
        shownAt = afterLine(shown, shownAt);
        bytesAt = isPlain ? shownAt : afterLine(bytes, bytesAt);
        cursor.line += bytes[bytesAt - 1] == '\n' ? 1 : 0;
    };
    for (re2::StringPiece match;
         shownAt < shown.size() && m_expression->Match(text, shownAt, text.size(), RE2::UNANCHORED, &match, 1);) {
        const auto matchAt = static_cast<size_t>(match.data() - shown.data());
        while (shown.find('\n', shownAt) < matchAt)
            skipLine();
        if (shownAt == shown.size())
            break;
        found({cursor.line, bytes.substr(bytesAt, afterLine(bytes, bytesAt) - bytesAt),
               shown.substr(shownAt, shown.find('\n', shownAt) - shownAt)});
        skipLine();
    }
    cursor.line += countLineFeeds(bytes.substr(bytesAt));
    const bool endsWithinLine = std::ssize(bytes) == searchChunkBytes && bytes.find('\n') == npos;
    cursor.offset += std::ssize(bytes) - (endsWithinLine ? overlapBytes : 0);
}

LogMatches LogPattern::search(const LogReader& log, qint64 around, const Cancelled& cancelled) const
{
    if (log.size() <= 2 * searchChunkBytes)
        return searchPart(log, {}, log.size(), around, cancelled);

    // Copying the bytes out of the system's cache is half of the work, so each half of the log has a thread.
    const qint64 line = log.lineCount() / 2 + 1;
    const LogCursor middle{std::min(log.offsetOfLine(line), log.size()), line};
    std::future<LogMatches> later =
        std::async(std::launch::async, [&] { return searchPart(log, middle, log.size(), around, cancelled); });
    const LogMatches first = searchPart(log, {}, middle.offset, around, cancelled);
    const LogMatches second = later.get();

    const QList<qint64> lines = first.lines + second.lines;
    const qsizetype split = std::ranges::lower_bound(lines, around) - lines.begin();
    const qsizetype dropped = std::max<qsizetype>(split - listedEachSide, 0);
    return {first.total + second.total, first.before + second.before + dropped,
            lines.mid(dropped, split - dropped + listedEachSide)};
}

LogMatches LogPattern::searchPart(const LogReader& log, LogCursor cursor, qint64 end, qint64 around,
                                  const Cancelled& cancelled) const
{
    LogMatches matches;
    qint64 lastHit = 0;
    qsizetype after = 0;
    const std::function<void(const LogHit&)> note = [&](const LogHit& hit) {
        if (std::exchange(lastHit, hit.line) == hit.line)
            return;
        ++matches.total;
        if (hit.line < around && matches.lines.size() == listedEachSide) {
            matches.lines.removeFirst();
            ++matches.before;
        }
        if (hit.line < around || ++after <= listedEachSide)
            matches.lines << hit.line;
    };
    for (std::string chunk; !cancelled && !(chunk = chunkAt(log, cursor.offset, end, LastLine::Include)).empty();)
        scan(chunk, cursor, note);
    return matches;
}

} // namespace ty::server
