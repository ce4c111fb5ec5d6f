#pragma once

#include "app/common/system/File.h"
#include "app/server/host/Account.h"
#include "models/domain/telemetry/Telemetry.h"

namespace ty::server {

/// A task's log as it is at this moment. Any line is found through the runner's index, without reading those before.
/// A log that does not exist yet is empty.
class LogReader {
public:
    explicit LogReader(const TaskFolder& folder);

    /// Its account does not answer, so it is not known to be empty.
    bool isOutOfReach() const { return m_isOutOfReach; }
    qint64 size() const { return m_size; }
    std::string read(qint64 offset, qint64 length) const;
    /// An unfinished last line counts.
    qint64 lineCount() const;
    /// The size of the log, if there is no such line.
    qint64 offsetOfLine(qint64 number) const;
    /// `first` counts from 1, or back from the end if it is negative.
    LogPage page(qint64 first, qint64 count) const;
    /// The last lines as plain text.
    QStringList tail(qint64 count) const;

private:
    qint64 feedsThrough(qint64 block) const;

    LogLine longLine(qint64 number, qint64 begin, qint64 end) const;

    sys::File m_log;
    bool m_isOutOfReach;
    sys::File m_index;
    qint64 m_size = 0;
    qint64 m_blocks = 0; ///< That the index covers.
};

/// Short enough for a list or an event.
QString asOneLine(const QString& text);
/// The last line that is not blank, as one line.
QString lastOutputIn(const QStringList& lastLines);

} // namespace ty::server
