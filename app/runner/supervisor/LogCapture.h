#pragma once

#include "app/common/protocol/Masker.h"
#include "app/common/protocol/RunFolder.h"

namespace ty::runner {

/// Copies a task's output from a pipe to the log, unchanged but for its secrets, and keeps the log's line index.
class LogCapture {
public:
    LogCapture(const run::RunFolder& folder, sys::File pipe, std::vector<std::string> secrets);

    /// What to wait on. -1 once the pipe has closed, and while the disk is full: the task then waits, and loses
    /// nothing.
    int fd() const { return m_unwritten.empty() ? m_pipe.fd() : -1; }
    /// Copies what one read gives. Returns whether more may be ready.
    bool pump();
    /// The same once the task has ended, when nothing more needs to be held back.
    bool drain();
    std::int64_t size() const { return m_count.bytes; }
    bool isBlocked() const { return !m_unwritten.empty(); }
    void sync() const;

private:
    void index(std::string_view written);
    void noteTime();

    sys::File m_pipe;
    sys::File m_log;
    sys::File m_index;
    sys::File m_times;
    std::int64_t m_startedAt = run::wallClockMs();
    std::int64_t m_notedAt = 0;
    run::Masker m_masker;
    std::string m_unwritten;
    run::LineCount m_count;
};

} // namespace ty::runner
