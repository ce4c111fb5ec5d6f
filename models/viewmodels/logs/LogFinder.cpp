#include "models/viewmodels/logs/LogFinder.h"

namespace ty {

void LogFinder::find(const LogSource& log, const QString& text, bool isExpression, qint64 line)
{
    m_log = log;
    m_text = text;
    m_isExpression = isExpression;
    m_matches = {};
    m_search.abandon();
    if (text.isEmpty() || log.job.isEmpty())
        report({});
    else
        search(std::max<qint64>(1, line), 1, false);
}

void LogFinder::step(int direction)
{
    if (m_text.isEmpty())
        return;
    if (const qsizetype index = m_index + direction; index >= 0 && index < m_matches.lines.size())
        goTo(index);
    else
        search(m_matches.lines.value(m_index) + (direction > 0 || m_matches.lines.isEmpty() ? 1 : 0), direction, true);
}

/// Forwards it lands on the first match from `around` on, and backwards on the last one before it.
void LogFinder::search(qint64 around, int direction, bool wraps)
{
    report(tr("Searching…"));
    m_api.searchLog(m_log, m_text, m_isExpression, around)
        .then(m_search.next(), [=, this](const Result<LogMatches>& matches) {
            m_matches = matches.value_or({});
            const QList<qint64>& lines = m_matches.lines;
            const qsizetype index = std::ranges::lower_bound(lines, around) - lines.begin() - (direction < 0 ? 1 : 0);
            if (!matches)
                report(matches.error().firstMessage(), true);
            else if (lines.isEmpty())
                report(tr("No matches"));
            else if ((index >= 0 && index < lines.size()) || !wraps)
                goTo(std::clamp<qsizetype>(index, 0, lines.size() - 1));
            else if (m_matches.total == lines.size())
                goTo(direction > 0 ? 0 : lines.size() - 1);
            else
                search(direction > 0 ? 1 : qint64{1} << 50, direction, false);
        });
}

void LogFinder::goTo(qsizetype index)
{
    m_index = index;
    report(tr("%L1 of %L2").arg(m_matches.before + index + 1).arg(m_matches.total));
    emit moved(m_matches.lines[index]);
}

void LogFinder::report(const QString& summary, bool failed)
{
    m_summary = summary;
    m_hasFailed = failed;
    emit changed();
}

} // namespace ty
