#include "app/server/library/Vault.h"

#include "app/common/system/File.h"
#include "models/core/Refusals.h"
#include "models/core/Text.h"

#include <QMessageAuthenticationCode>
#include <sodium.h>

namespace ty::server {
namespace {

constexpr qsizetype sealOverhead = crypto_secretbox_NONCEBYTES + crypto_secretbox_MACBYTES;

unsigned char* bytesOf(QByteArray& array)
{
    return reinterpret_cast<unsigned char*>(array.data());
}

const unsigned char* bytesOf(const QByteArray& array)
{
    return reinterpret_cast<const unsigned char*>(array.constData());
}

} // namespace

Result<Vault> Vault::open(const QString& keyFile)
{
    if (sodium_init() < 0)
        return Error{ErrorCode::Internal, Tr::tr("libsodium could not be started.")};
    Vault vault;
    if (const std::optional<std::string> stored = sys::readSmallFile(keyFile.toStdString())) {
        vault.m_key = QByteArray::fromHex(QByteArray::fromStdString(*stored));
        if (vault.m_key.size() != crypto_secretbox_KEYBYTES)
            return Error{
                ErrorCode::Storage,
                Tr::tr("%1 is damaged. Restore it, or remove it and enter the credentials again.").arg(keyFile)};
        return vault;
    }
    vault.m_key.resize(crypto_secretbox_KEYBYTES);
    crypto_secretbox_keygen(bytesOf(vault.m_key));
    if (!sys::writeAtomically(keyFile.toStdString(), vault.m_key.toHex().toStdString() + '\n', sys::IfExists::Fail))
        return Error{ErrorCode::Storage, notWritten(keyFile, fromUtf8(sys::lastErrorText()))};
    return vault;
}

QByteArray Vault::seal(const QByteArray& secret) const
{
    QByteArray box(sealOverhead + secret.size(), 0);
    randombytes_buf(box.data(), crypto_secretbox_NONCEBYTES);
    crypto_secretbox_easy(bytesOf(box) + crypto_secretbox_NONCEBYTES, bytesOf(secret), secret.size(), bytesOf(box),
                          bytesOf(m_key));
    return box.toBase64();
}

std::optional<QByteArray> Vault::unseal(const QByteArray& sealed) const
{
    const QByteArray box = QByteArray::fromBase64(sealed);
    if (box.size() < sealOverhead)
        return std::nullopt;
    QByteArray secret(box.size() - sealOverhead, 0);
    if (crypto_secretbox_open_easy(bytesOf(secret), bytesOf(box) + crypto_secretbox_NONCEBYTES,
                                   box.size() - crypto_secretbox_NONCEBYTES, bytesOf(box), bytesOf(m_key))
        != 0)
        return std::nullopt;
    return secret;
}

QByteArray Vault::fingerprint(const QByteArray& text) const
{
    return QMessageAuthenticationCode::hash(text, "fingerprint" + m_key, QCryptographicHash::Sha256).toHex();
}

} // namespace ty::server
