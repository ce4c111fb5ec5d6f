#include "app/runner/supervisor/LogCapture.h"

#include <fcntl.h>
#include <unistd.h>

namespace ty::runner {

LogCapture::LogCapture(const run::RunFolder& folder, sys::File pipe, std::vector<std::string> secrets)
    : m_pipe(std::move(pipe)), m_log(sys::File::open(folder.log(), O_WRONLY | O_CREAT | O_APPEND)),
      m_index(sys::File::open(folder.lineIndex(), O_WRONLY | O_CREAT | O_APPEND)),
      m_times(sys::File::open(folder.logTimes(), O_WRONLY | O_CREAT | O_APPEND)), m_masker(std::move(secrets))
{
    if (!m_log)
        sys::throwLastError(folder.log());
    if (const sys::File ofPreparation = sys::File::openRegular(folder.log()))
        index(ofPreparation.readAt(0, ofPreparation.size()));
    sys::setNonBlocking(m_pipe.fd());
    ::fcntl(m_pipe.fd(), F_SETPIPE_SZ, 256 << 10);
}

bool LogCapture::pump()
{
    if (m_unwritten.empty()) {
        const std::int64_t count = m_pipe ? sys::readSome(m_pipe.fd(), m_unwritten) : -1;
        if (count == 0)
            m_pipe = {};
        if (count <= 0)
            return false;
        m_unwritten = m_masker.pass(std::move(m_unwritten));
        noteTime();
    }
    const size_t written = sys::writeAll(m_log.fd(), m_unwritten);
    index(std::string_view(m_unwritten).substr(0, written));
    m_unwritten.erase(0, written);
    return m_unwritten.empty();
}

bool LogCapture::drain()
{
    if (pump())
        return true;
    m_unwritten += m_masker.flush();
    return pump();
}

void LogCapture::sync() const
{
    ::fdatasync(m_log.fd());
}

/// Ever more rarely, so that the file stays small and a time is still right to a pixel of a chart.
void LogCapture::noteTime()
{
    const run::LogTime record{m_count.bytes, run::wallClockMs()};
    if (!m_times
        || record.timeMs - m_notedAt < std::clamp<std::int64_t>((record.timeMs - m_startedAt) / 2000, 10, 5000))
        return;
    m_notedAt = record.timeMs;
    if (sys::writeAll(m_times.fd(), {reinterpret_cast<const char*>(&record), sizeof record}) != sizeof record)
        m_times = {};
}

void LogCapture::index(std::string_view written)
{
    // An index with a hole would be wrong. One that ends early is only slower to use.
    if (const std::string entries = m_count.take(written);
        m_index && sys::writeAll(m_index.fd(), entries) != entries.size())
        m_index = {};
}

} // namespace ty::runner
