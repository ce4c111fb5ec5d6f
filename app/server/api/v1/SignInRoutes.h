#pragma once

#include "app/server/access/MemberStore.h"
#include "app/server/access/SignInLimit.h"
#include "app/server/access/Tokens.h"
#include "app/server/api/Route.h"

namespace ty::server {

/// Gives the member if the password is theirs.
Async<Result<Member>> authenticate(const RouteCall& call, SignIn given, MemberStore& members, SignInLimit& signIns);
/// Makes the token of a member who has been authenticated, and records that.
ApiToken signInAs(const RouteCall& call, Member member, const QString& device, Duration lifetime, MemberStore& members,
                  Tokens& tokens);

} // namespace ty::server
