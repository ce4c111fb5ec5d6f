#include "models/viewmodels/logs/LogBuffer.h"

namespace ty {
namespace {

constexpr qint64 marginLines = 120;
constexpr qint64 linesPerRequest = 1000;

} // namespace

LogBuffer::LogBuffer(Api& api, QObject* parent)
    : QObject(parent), m_api(api), m_refresher(std::chrono::milliseconds(30), [this](QObject* owner) { fetch(owner); })
{
}

void LogBuffer::setSource(const LogSource& source)
{
    if (std::exchange(m_source, source) == source)
        return;
    m_lines.clear();
    m_totalLines = m_bytes = 0;
    m_isLoaded = false;
    emit reset();
    m_refresher.restart();
}

void LogBuffer::setViewport(qint64 first, int count, bool following)
{
    m_viewFirst = first;
    m_viewCount = count;
    m_following = following;
    // A little ahead of need, so that steady scrolling never meets an empty line.
    if (m_totalLines > 0
        && (!line(std::max<qint64>(1, first - marginLines / 3))
            || !line(std::min(m_totalLines, first + count + marginLines / 3))))
        m_refresher.request();
}

const StyledText* LogBuffer::line(qint64 number) const
{
    return number >= m_first && number < m_first + m_lines.size() ? &m_lines[number - m_first] : nullptr;
}

void LogBuffer::fetch(QObject* owner)
{
    if (m_source.job.isEmpty()) {
        m_refresher.finished();
        return;
    }
    const qint64 count = std::min(linesPerRequest, m_viewCount + (m_following ? 1 : 2) * marginLines);
    m_api.logLines(m_source, m_following ? -count : std::max<qint64>(1, m_viewFirst - marginLines), count)
        .then(owner, [this](const Result<LogPage>& page) {
            m_refresher.finished();
            if (!page)
                return;
            m_lines.clear();
            TextStyle style;
            for (const LogLine& line : page->lines)
                m_lines << renderLogLine(
                    line.truncated ? line.text + tr(" … (the rest is in the download)") : line.text, style);
            m_first = page->lines.value(0).number;
            m_totalLines = page->totalLines;
            m_bytes = page->bytes;
            m_isLoaded = true;
            emit changed();
        });
}

Call<QStringList> LogBuffer::plainLines(qint64 first, qint64 last)
{
    return defer([=, this](const Owner& owner) { return gatherLines(owner, first, last); });
}

Async<Result<QStringList>> LogBuffer::gatherLines(Owner owner, qint64 first, qint64 last)
{
    QStringList lines;
    while (first <= last && !(line(first) && line(last))) {
        const qint64 count = std::min(linesPerRequest, last - first + 1);
        const LogPage page = CO_TRY(co_await m_api.logLines(m_source, first, count).on(owner));
        if (page.lines.isEmpty())
            co_return lines;
        for (const LogLine& fetched : page.lines)
            lines << plainLogLine(fetched.text);
        first += page.lines.size();
    }
    for (; first <= last; ++first)
        lines << line(first)->text;
    co_return lines;
}

} // namespace ty
