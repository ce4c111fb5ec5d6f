#pragma once

#include <QString>

namespace ty::server {

/// Who makes a request.
struct Caller {
    QString member;
    QString token; ///< The name of their API token. Empty for the one in server.json.

    bool isSignIn = false; ///< The token is from a sign-in with a password.

    bool operator==(const Caller&) const = default;
};

} // namespace ty::server
