#pragma once

#include "models/domain/JobSpec.h"

namespace ty {

/// Expands `~` to `home`, by default this user's, and makes a relative path absolute against `folder`, if one is given.
QString absolutePath(const QString& path, const QString& folder, const QString& home = {});

/// Does so for every path in the spec. Clients call this, since only they know what the paths are relative to.
/// `home` is the one on the server, where all but the code is. A client that does not know it gives `~`. For a job on a
/// cluster, `~` stays.
JobSpec withAbsolutePaths(JobSpec spec, const QString& folder, const QString& home = {});

/// Expands a `~` that begins a parameter's value, a variable's, or an entry of a variable's list of paths.
JobSpec withHomeInValues(JobSpec spec, const QString& home);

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

/// Expands `~` in a job for a cluster.
JobSpec withClusterHome(JobSpec spec, const QString& home);

} // namespace ty
