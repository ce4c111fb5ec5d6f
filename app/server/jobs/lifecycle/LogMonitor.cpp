#include "app/server/jobs/lifecycle/LogMonitor.h"

#include "models/core/Text.h"
#include "models/domain/telemetry/LogText.h"

namespace ty::server {
namespace {

constexpr int mostErrors = 100;

} // namespace

LogMonitor::LogMonitor(TaskKey key, TaskFolder folder, JobStore& store, QObject* parent)
    : QObject(parent), m_key(std::move(key)), m_folder(std::move(folder)), m_store(store),
      m_progress(store.scan(m_key)), m_savedBytes(m_progress.bytes)
{
    m_scanTimer.setSingleShot(true);
    m_outputTimer.setSingleShot(true);
    connect(&m_scanTimer, &QTimer::timeout, this, &LogMonitor::scan);
    connect(&m_outputTimer, &QTimer::timeout, this,
            [this] { emit lastOutputChanged(lastOutputIn(LogReader(m_folder).tail(5))); });
    logGrew();
}

void LogMonitor::logGrew()
{
    if (!m_scanTimer.isActive())
        m_scanTimer.start(std::chrono::milliseconds(250));
    if (!m_outputTimer.isActive())
        m_outputTimer.start(std::chrono::seconds(1));
}

void LogMonitor::finish()
{
    m_finishing = true;
    m_outputTimer.stop();
    scan();
}

void LogMonitor::scan()
{
    const LogReader log(m_folder);
    const Time written = m_folder.modifiedAt(m_folder.log());
    const int foundBefore = m_progress.found;
    const auto report = [&](const LogHit& hit) {
        if (std::exchange(m_lastErrorLine, hit.line) == hit.line || ++m_progress.found > mostErrors + 1)
            return;
        const bool tooMany = m_progress.found > mostErrors;
        emit errorFound({.time = written,
                         .attempt = m_key.attempt,
                         .kind = EventKind::Log,
                         .level = tooMany ? EventLevel::Warning : EventLevel::Error,
                         .message = tooMany
                                        ? tr("The log has more than %1 errors. Search it for the rest.").arg(mostErrors)
                                        : asOneLine(plainLogLine(fromUtf8(hit.shown.substr(0, 4 * KiB)))),
                         .task = m_key.task,
                         .line = hit.line});
    };
    LogCursor cursor{m_progress.bytes, m_progress.line};
    const auto lastLine = m_finishing ? LogPattern::LastLine::Include : LogPattern::LastLine::Wait;
    const bool advanced = m_progress.found <= mostErrors && LogPattern::errors().advance(log, cursor, lastLine, report);
    m_progress.bytes = cursor.offset;
    m_progress.line = cursor.line;
    if (m_progress.found != foundBefore || m_progress.bytes - m_savedBytes > 64 * MiB) {
        m_store.saveScan(m_key, m_progress);
        m_savedBytes = m_progress.bytes;
    }
    if (advanced && cursor.offset < log.size())
        m_scanTimer.start(std::chrono::milliseconds(5));
    else if (m_finishing)
        deleteLater();
}

} // namespace ty::server
