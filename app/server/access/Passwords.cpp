#include "app/server/access/Passwords.h"

#include "models/core/Background.h"
#include "models/core/Text.h"

#include <sodium.h>

#include <array>

namespace ty::server {
namespace {

/// Keyboards differ in how they compose an accent.
QByteArray passwordBytes(const QString& password)
{
    return password.normalized(QString::NormalizationForm_KC).toUtf8();
}

Result<QByteArray> argonHashOf(const QString& password)
{
    const QByteArray bytes = passwordBytes(password);
    std::array<char, crypto_pwhash_STRBYTES> hash{};
    const int error = crypto_pwhash_str_alg(hash.data(), bytes.constData(), bytes.size(), 3,
                                            crypto_pwhash_MEMLIMIT_INTERACTIVE, crypto_pwhash_ALG_ARGON2ID13);
    if (error != 0)
        return Error{ErrorCode::Internal, Tr::tr("There is too little memory to hash a password.")};
    return QByteArray(hash.data());
}

} // namespace

QString newPassword()
{
    constexpr std::string_view letters = "abcdefghjkmnpqrstuvwxyz23456789";
    QString password;
    for (int i = 1; i < 24; ++i)
        password += i % 6 == 0 ? '-' : letters[randombytes_uniform(letters.size())];
    return password;
}

Call<QByteArray> hashPassword(const QString& password)
{
    return inBackground([password] { return argonHashOf(password); });
}

bool passwordMatches(const QByteArray& hash, const QString& password)
{
    if (hash.isEmpty()) {
        std::ignore = argonHashOf(password);
        return false;
    }
    const QByteArray bytes = passwordBytes(password);
    return crypto_pwhash_str_verify(hash.constData(), bytes.constData(), bytes.size()) == 0;
}

} // namespace ty::server
