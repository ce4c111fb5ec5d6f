#pragma once

#include <QList>
#include <QString>

namespace ty {

struct ProjectFile {
    QString path;
    int mode = 0644;
    qint64 size = 0;
};

inline constexpr qint64 largestSecretFile = 64 << 10;

/// The files of a project that only its own jobs may read: small ones whose names suggest secrets, such as `.env`,
/// and those that their owner has closed to others while the rest is open.
QStringList secretFilesAmong(const QList<ProjectFile>& files);

} // namespace ty
