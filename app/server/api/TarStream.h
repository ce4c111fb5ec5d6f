#pragma once

#include "models/domain/job/FileEntry.h"

#include <QByteArray>
#include <QList>

#include <functional>
#include <memory>
#include <optional>

struct archive;

namespace ty::server {

/// Gives no bytes where the file ends, or cannot be read.
using PieceReader = std::function<std::string(qint64 offset, qint64 length)>;

/// Writes a tar archive a piece at a time, so that a folder of any size can be sent. It blocks on the files.
class TarStream {
public:
    /// The first `prefix` characters of each path are left out of its name.
    TarStream(QList<FileEntry> entries, qsizetype prefix, std::function<PieceReader(const QString&)> open);

    /// No bytes at the end, and nothing if a file has gone or shrunk since it was listed.
    std::optional<QByteArray> next();

private:
    bool begin(const FileEntry& entry);

    QList<FileEntry> m_entries;
    qsizetype m_prefix;
    std::function<PieceReader(const QString&)> m_open;
    PieceReader m_read;
    qint64 m_offset = 0;
    qint64 m_size = 0;
    QByteArray m_written;
    std::unique_ptr<archive, int (*)(archive*)> m_archive; ///< Writes to the above until it is freed.
};

} // namespace ty::server
