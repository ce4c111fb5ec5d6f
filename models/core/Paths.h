#pragma once

#include <QString>

namespace ty {

/// A path on the computer of the user, where the console and `trainctl` run.
struct LocalPath {
    QString path;

    bool operator==(const LocalPath&) const = default;
};

/// A path on the server's disk, or on a cluster's. A client never opens it, even if the server is its own.
struct RemotePath {
    QString path;
    QString cluster; ///< Empty for the server.
};

/// Whether the path starts at the root. It says nothing of whose path it is.
inline bool isAbsolute(const QString& path)
{
    return path.startsWith('/');
}

/// Whether the path starts at the root, or at the home folder.
inline bool isAnchored(const QString& path)
{
    return isAbsolute(path) || path == "~" || path.startsWith("~/");
}

/// Expands `~` to `home`, by default this user's, and makes a relative path absolute against `folder`, if one is given.
QString absolutePath(const QString& path, const QString& folder, const QString& home = {});

/// Whether `path` is the folder, or lies below it. It goes by the paths alone.
bool liesIn(const QString& path, const QString& folder);
/// By its ending: whether a file is a program's code.
bool isCodeName(const QString& path);
/// The same for code and for the files that configure it.
bool isSourceName(const QString& path);

/// Whether a copy of the folder would have the whole home in it, with its keys. Such a copy is never made.
/// It goes by the paths alone.
bool holdsHome(const QString& folder, const QString& home);
/// The same for this user's home, through links too. It looks at the disk.
bool holdsOwnHome(const QString& folder);

} // namespace ty
