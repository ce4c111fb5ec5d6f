#pragma once

#include "app/server/telemetry/LogReader.h"
#include "models/core/Background.h"

#include <functional>

namespace re2 {
class RE2;
}

namespace ty::server {

struct LogCursor {
    qint64 offset = 0;
    qint64 line = 1;
};

struct LogHit {
    qint64 line = 0;
    std::string_view bytes; ///< As written, with the line feed.
    std::string_view shown;
};

/// Matches lines by what they show: without colour codes, and without the states of a progress bar that were drawn
/// over. The time taken is linear in the log, whatever the pattern.
class LogPattern {
public:
    /// Letter case is ignored.
    static Result<LogPattern> literal(const QString& text);
    static Result<LogPattern> expression(const QString& text);
    /// Lines that report an error.
    static const LogPattern& errors();

    enum class LastLine { Wait, Include };
    /// Goes through the next megabyte or so. Returns false if there was nothing to go through.
    bool advance(const LogReader& log, LogCursor& cursor, LastLine lastLine,
                 const std::function<void(const LogHit&)>& found) const;

    /// Counts every match, and lists those nearest to the line `around`.
    LogMatches search(const LogReader& log, qint64 around, const Cancelled& cancelled) const;

private:
    explicit LogPattern(std::shared_ptr<const re2::RE2> expression) : m_expression(std::move(expression)) {}
    LogMatches searchPart(const LogReader& log, LogCursor cursor, qint64 end, qint64 around,
                          const Cancelled& cancelled) const;
    void scan(std::string_view bytes, LogCursor& cursor, const std::function<void(const LogHit&)>& found) const;

    std::shared_ptr<const re2::RE2> m_expression;
    /// Of an ASCII literal, in lower case. Text without it is passed over, which is quicker than RE2.
    std::string m_word;
};

} // namespace ty::server
