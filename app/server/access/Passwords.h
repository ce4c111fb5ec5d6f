#pragma once

#include "models/core/Async.h"

// Argon2id, with 64 MiB. Hashing and checking take a tenth of a second, so they belong on a worker thread.
namespace ty::server {

/// About 100 random bits, in groups that are easy to read out.
QString newPassword();
/// Hashes on a worker thread.
Call<QByteArray> hashPassword(const QString& password);
/// Takes as long for an empty hash, so the time does not tell whether a member exists.
bool passwordMatches(const QByteArray& hash, const QString& password);

} // namespace ty::server
