#include "app/runner/supervisor/Activity.h"

#include <fcntl.h>

namespace ty::runner {

void ActivityReport::report()
{
    if (m_file.empty() || Clock::now() < m_quietUntil)
        return;
    m_quietUntil = Clock::now() + 500ms;
    sys::writeAll(sys::File::open(m_file, O_WRONLY | O_CREAT).fd(), std::to_string(run::wallClockMs()));
}

bool IdleWatch::hasTimedOut(bool isComputing)
{
    if (m_timeout == 0ms)
        return false;
    const std::string report = sys::readSmallFile(m_file).value_or("");
    if (isComputing || report != m_lastReport)
        m_activeAt = Clock::now();
    m_lastReport = report;
    return Clock::now() - m_activeAt >= m_timeout;
}

} // namespace ty::runner
