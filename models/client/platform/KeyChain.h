#pragma once

#include "models/core/Async.h"

// The desktop's store of secrets. Each of these fails where there is none.
namespace ty::keychain {

Call<> write(const QString& key, const QString& secret);
Call<QString> read(const QString& key);
Call<> remove(const QString& key);

} // namespace ty::keychain
