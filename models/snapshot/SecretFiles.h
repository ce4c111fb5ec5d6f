#pragma once

#include "models/core/Result.h"

#include <QList>
#include <QString>

namespace ty {

struct ProjectFile {
    QString path;
    int mode = 0644; ///< With S_IFDIR for a folder, which comes before what is in it.
    qint64 size = 0;
};

inline constexpr qint64 largestSecretFile = 64 << 10;

/// For a key whose name does not settle it, such as `key.pem`, a deploy key or the file of a cloud's service account.
bool holdsPrivateKey(const QString& file, qint64 size);

/// The files of a project that only its own jobs may read: small ones whose names suggest secrets, such as `.env`,
/// and those that their owner has closed to others while the code is open.
struct SecretFiles {
    QStringList sealed; ///< These are encrypted, and travel with the job's other secrets.
    QStringList excess; ///< These are too large or too many for that, so no snapshot may have them.

    static SecretFiles among(const QList<ProjectFile>& entries);
    /// Refuses a snapshot that has any excess.
    Result<> checkFit() const;
};

} // namespace ty
