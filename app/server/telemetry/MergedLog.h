#pragma once

#include "app/server/telemetry/LogReader.h"

namespace ty::server {

/// A task's log, or the logs of several as one.
struct TaskLogs {
    struct Part {
        QString task;
        TaskFolder folder;
    };

    TaskFolder folder;
    QList<Part> parts;    ///< If any, they are merged into `folder`.
    bool isFinal = false; ///< They grow no more, so a last line with no end counts too.

    /// Merges what is new first: whole lines, in the order of their times, each with its task before it. The merged
    /// log is kept on disk in the form of a task's, so that it is paged and searched like one. Blocks on the disk.
    LogReader open() const;
};

/// The record of a `log.times` file with this index, if it is there.
std::optional<run::LogTime> timeRecordAt(const sys::File& times, qint64 index);

} // namespace ty::server
