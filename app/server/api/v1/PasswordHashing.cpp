#include "app/server/api/v1/PasswordHashing.h"

#include "app/server/access/Passwords.h"

namespace ty::server {

void withHashOf(const RouteCall& call, const QString& password,
                const std::function<Result<>(const QByteArray&)>& proceed)
{
    inBackground([password] { return hashPassword(password); }).then(&call.exchange, [call, proceed](const QByteArray& hash) {
            call.settle(hash.isEmpty()
                            ? Error{ErrorCode::Internal, Tr::tr("There is too little memory to hash a password.")}
                            : proceed(hash));
        });
}

} // namespace ty::server
