#pragma once

#include "app/server/api/Route.h"

namespace ty::server {

/// Goes on with the member if the password is theirs. Otherwise the refusal is the answer.
void authenticate(const RouteCall& call, const SignIn& given, const std::function<void(const Member&)>& proceed);
/// Makes the token of a member who has been authenticated, and records that.
ApiToken signInAs(const RouteCall& call, Member member, const QString& device, Duration lifetime);

} // namespace ty::server
