#pragma once

#include "models/core/Units.h"

namespace ty::limits {

constexpr qint64 documentBytes = MiB;
constexpr int documentDepth = 64;
constexpr qint64 snapshotBytes = 500 * MiB;
constexpr qint64 snapshotModelBytes = 5 * GiB; ///< Beside those, of models and other earlier results.
constexpr qint64 snapshotFiles = 100'000;
constexpr qint64 gitRecordFiles = 10'000; ///< Beside those, in the `.git` folders that a snapshot is given.
constexpr int nameLength = 100;
constexpr qint64 sweepJobs = 1024;
constexpr qsizetype curvePatterns = 20;
constexpr int tasks = 1024;
constexpr int restarts = 100; ///< And as many retries.
constexpr qsizetype webhooks = 20;
constexpr int watchers = 500; ///< Clients of the change stream.
/// Linux refuses to start a program with a longer argument or variable (MAX_ARG_STRLEN).
constexpr qint64 argumentBytes = 128 * KiB - 1;

/// The most that one request of an upload may carry.
inline constexpr qint64 uploadPiece = 8 * MiB;

} // namespace ty::limits
