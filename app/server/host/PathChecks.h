#pragma once

#include "app/server/host/Account.h"

// Why a path of the user's will not do, if it will not.
namespace ty::server {

std::optional<QString> pathError(const Account& account, const QString& path, bool fileWillDo = false);
std::optional<QString> sourcePathError(const Account& account, const QString& path);
std::optional<QString> environmentError(const Account& account, const Environment& environment);
/// A file that lies beside an environment's folder until its build has succeeded.
QString unfinishedMarkOf(const QString& folder);

/// The folder may be new, if the one above it exists.
std::optional<QString> destinationError(const Account& account, const QString& path);

} // namespace ty::server
