#pragma once

#include "app/server/api/RouteCall.h"

namespace ty::server {

Result<> deleteItem(const RouteCall& call, const LibraryItem& item);

} // namespace ty::server
