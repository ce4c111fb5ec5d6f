#pragma once

#include <QString>

namespace ty {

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
