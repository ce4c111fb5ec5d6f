#pragma once

#include "models/core/Units.h"

namespace ty {

/// `Other` is a link that leads outside the job's folders or nowhere, a pipe, a socket or a device.
enum class FileKind { File, Folder, Other };
constexpr auto enumKeys(FileKind)
{
    return std::array{"file", "folder", "other"};
}

/// A job's results are what it wrote, without the code that it was given.
enum class FileScope { All, Results };

struct FileEntry {
    QString path; ///< A job's starts with `code`, `output` or `checkpoints`. Any other is a path on a disk.
    FileKind kind = FileKind::File;
    qint64 size = 0;
    Time modifiedAt;
    bool isExecutable = false;
    bool isReadableByAll = true; ///< Known only to the server.

    QString name() const { return path.section('/', -1); }
    bool operator==(const FileEntry&) const = default;
};

/// How much of a file the server has. The next piece starts there.
struct UploadState {
    qint64 bytes = 0;
    bool complete = false;
};

} // namespace ty
