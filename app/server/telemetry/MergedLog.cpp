#include "app/server/telemetry/MergedLog.h"

#include "models/core/Text.h"
#include "models/domain/telemetry/LogText.h"

#include <array>
#include <cstring>
#include <fcntl.h>
#include <mutex>
#include <set>
#include <sys/stat.h>
#include <unistd.h>

namespace ty::server {
namespace {

constexpr qint64 mergePiece = MiB;

/// Of a line that carriage returns redraw, as a progress bar does, only the last drawing has a place among others.
std::string_view drawnLast(std::string_view line)
{
    for (size_t at = line.rfind('\r'); at != std::string_view::npos; at = line.rfind('\r')) {
        if (const std::string_view drawing = line.substr(at + 1); !plainLogLine(fromUtf8(drawing)).isEmpty())
            return drawing;
        line = line.substr(0, at);
    }
    return line;
}

/// Its state is a file of 64-bit numbers: the merged bytes and lines, then each part's offset and time record. It is
/// written after the log, which is cut back to it, so an interrupted merge loses and doubles nothing.
class LogMerge {
public:
    explicit LogMerge(const TaskLogs& source)
        : m_source(source), m_log(openOwn(source.folder.log(), O_APPEND)),
          m_index(openOwn(source.folder.lineIndex(), O_APPEND)), m_stateFile(openOwn(source.folder.path + "/state", 0)),
          m_state(2 + 2 * source.parts.size())
    {
        const std::string stored = m_stateFile.readAt(0, static_cast<qint64>(stateBytes()));
        if (stored.size() == stateBytes())
            std::memcpy(m_state.data(), stored.data(), stored.size());
        if (std::ranges::min(m_state) < 0 || m_log.size() < m_state[0] || m_index.size() < indexBytes())
            std::ranges::fill(m_state, 0);
        m_count = {m_state[0], m_state[1]};
        for (const TaskLogs::Part& part : source.parts)
            m_labelWidth = std::max(m_labelWidth, part.task.size() + 3);
    }

    void run()
    {
        if (::ftruncate(m_log.fd(), m_state[0]) != 0 || ::ftruncate(m_index.fd(), indexBytes()) != 0)
            return;
        std::set<std::pair<qint64, qsizetype>> due;
        for (qsizetype part = 0; part < m_source.parts.size(); ++part) {
            // Only what is there now, or the merge would never catch up with a task that floods its log.
            m_sizes << m_source.parts[part].folder.read(m_source.parts[part].folder.log()).size();
            if (offsetOf(part) < m_sizes[part])
                due.emplace(stretchOf(part).timeMs, part);
        }
        while (!due.empty()) {
            const qsizetype part = due.extract(due.begin()).value().second;
            if (take(part) && offsetOf(part) < m_sizes[part])
                due.emplace(stretchOf(part).timeMs, part);
            if ((std::ssize(m_merged) >= mergePiece || due.empty()) && !flush())
                return;
        }
    }

private:
    sys::File openOwn(const std::string& path, int flags) const
    {
        return m_source.folder.owner->openRegular(path, O_RDWR | O_CREAT | flags);
    }
    size_t stateBytes() const { return m_state.size() * sizeof(qint64); }
    qint64 indexBytes() const { return m_state[0] / run::indexBlockBytes * 8; }
    qint64& offsetOf(qsizetype part) { return m_state[2 + 2 * part]; }

    /// When the part's next bytes were written, and the offset up to which that time holds.
    run::LogTime stretchOf(qsizetype part)
    {
        const sys::File times = m_source.parts[part].folder.read(m_source.parts[part].folder.logTimes());
        qint64& record = m_state[3 + 2 * part];
        std::optional<run::LogTime> next = timeRecordAt(times, record + 1);
        for (; next && next->offset <= offsetOf(part); next = timeRecordAt(times, record + 1))
            ++record;
        return {next ? next->offset : m_sizes[part], timeRecordAt(times, record).value_or(run::LogTime{}).timeMs};
    }

    /// Merges the lines that begin in the part's next stretch. False if the first of them is not whole yet.
    bool take(qsizetype part)
    {
        const sys::File log = m_source.parts[part].folder.read(m_source.parts[part].folder.log());
        const qint64 left = m_sizes[part] - offsetOf(part);
        const qint64 wanted = std::min({stretchOf(part).offset - offsetOf(part), left, mergePiece});
        std::string bytes = log.readAt(offsetOf(part), wanted);
        if (bytes.find('\n') == std::string::npos) {
            bytes = log.readAt(offsetOf(part), std::min(left, mergePiece));
            if (const size_t feed = bytes.find('\n'); feed != std::string::npos)
                bytes.resize(feed + 1);
        }

        size_t length = bytes.rfind('\n') + 1;
        if (const size_t redrawn = bytes.rfind('\r');
            length == 0 && std::ssize(bytes) == mergePiece && redrawn + 1 > 1) {
            offsetOf(part) += static_cast<qint64>(redrawn);
            return true;
        }
        if (length == 0 && (m_source.isFinal || std::ssize(bytes) == mergePiece))
            length = bytes.size();

        const std::string label = ('[' + m_source.parts[part].task + ']').leftJustified(m_labelWidth).toStdString();
        for (std::string_view rest(bytes.data(), length); !rest.empty();) {
            const std::string_view line = rest.substr(0, rest.find('\n'));
            m_merged.append(label).append(drawnLast(line)).push_back('\n');
            rest.remove_prefix(std::min(rest.size(), line.size() + 1));
        }
        offsetOf(part) += static_cast<qint64>(length);
        return length > 0;
    }

    bool flush()
    {
        const std::string merged = std::exchange(m_merged, {});
        const std::string entries = m_count.take(merged);
        m_state[0] = m_count.bytes;
        m_state[1] = m_count.lines;
        return sys::writeAll(m_log.fd(), merged) == merged.size()
               && sys::writeAll(m_index.fd(), entries) == entries.size()
               && ::pwrite(m_stateFile.fd(), m_state.data(), stateBytes(), 0) > 0;
    }

    const TaskLogs& m_source;
    sys::File m_log;
    sys::File m_index;
    sys::File m_stateFile;
    std::vector<qint64> m_state;
    QList<qint64> m_sizes;
    run::LineCount m_count;
    qsizetype m_labelWidth = 0;
    std::string m_merged;
};

} // namespace

LogReader TaskLogs::open() const
{
    if (parts.isEmpty())
        return LogReader(folder);
    static std::array<std::mutex, 64> locks;
    const std::scoped_lock lock(locks.at(std::hash<std::string>()(folder.path) % locks.size()));
    if (folder.owner->statusOf(folder.attempt()).st_mode != 0
        && folder.owner->makeFolders(QString::fromStdString(folder.path), 0700))
        LogMerge(*this).run();
    return LogReader(folder);
}

std::optional<run::LogTime> timeRecordAt(const sys::File& times, qint64 index)
{
    run::LogTime record;
    const std::string bytes = times.readAt(index * static_cast<qint64>(sizeof record), sizeof record);
    std::memcpy(&record, bytes.data(), bytes.size());
    return bytes.size() == sizeof record ? std::optional(record) : std::nullopt;
}

} // namespace ty::server
