#include "app/server/api/v1/PasswordHashing.h"

#include "app/server/access/Passwords.h"
#include "models/core/Background.h"
#include "models/core/Text.h"

namespace ty::server {

Call<QByteArray> hashOf(const QString& password)
{
    return inBackground([password]() -> Result<QByteArray> {
        const QByteArray hash = hashPassword(password);
        if (hash.isEmpty())
            return Error{ErrorCode::Internal, Tr::tr("There is too little memory to hash a password.")};
        return hash;
    });
}

} // namespace ty::server
