#pragma once

#include "app/server/access/MemberStore.h"
#include "app/server/api/RouteCall.h"
#include "app/server/jobs/queue/QueuePolicyStore.h"

namespace ty::server {

Result<> deleteItem(const RouteCall& call, const LibraryItem& item, MemberStore& members, QueuePolicyStore& policies);

} // namespace ty::server
