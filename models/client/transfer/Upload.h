#pragma once

#include "models/client/api/Api.h"

namespace ty {

struct UploadProgress {
    qint64 bytes = 0; ///< That the server has, also from earlier tries.
    qint64 totalBytes = 0;
    qint64 sentBytes = 0;
    qint64 files = 0;
    qint64 totalFiles = 0;
    bool isRetrying = false;

    /// "1.2 GiB of 4 GiB · 310 of 1,000 files"
    QString text() const;
};

/// Copies a file to `target`, or a folder's files into it. What is there already, whole or in part, is not sent again,
/// so a lost connection or a second try goes on from where it was.
Call<UploadProgress> uploadPath(Api& api, const LocalPath& source, const RemotePath& target,
                                const std::function<void(const UploadProgress&)>& progress = {});

} // namespace ty
