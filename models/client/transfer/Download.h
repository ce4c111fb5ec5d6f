#pragma once

#include "models/client/api/Api.h"

namespace ty {

struct DownloadState {
    qint64 bytes = 0;
    qint64 totalBytes = 0;
    qint64 files = 0;
    QStringList passedOver; ///< Links that lead outside the job's folders, and whatever else is not a file.
};

/// Whether a name from the server could lead out of the folder that it is joined to, on any operating system.
bool couldLeaveFolder(const QString& path);

/// Copies one of a job's files to `target`, or the contents of one of its folders into it. Each file appears only once
/// it is whole.
Call<DownloadState> downloadJobFiles(Api& api, const QString& job, const QString& path, FileScope scope,
                                     const LocalPath& target,
                                     const std::function<void(const DownloadState&)>& progress = {});

/// Saves a log's exact bytes. The file is replaced only once all of them have arrived.
Call<> downloadLog(Api& api, const LogSource& log, const LocalPath& target,
                   const std::function<void(qint64 bytes)>& progress);

} // namespace ty
