#include "app/server/host/ContentDigest.h"

#include "app/common/system/File.h"
#include "models/core/Units.h"

#include <openssl/evp.h>

#include <memory>

namespace ty::server {

std::string contentOf(const fs::path& file)
{
    const sys::File source = sys::File::openRegular(file);
    if (!source)
        throw fs::filesystem_error({}, file, std::error_code(errno, std::generic_category()));
    const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> hash(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    EVP_DigestInit_ex(hash.get(), EVP_sha256(), nullptr);
    for (qint64 at = 0, size = source.size(); at < size; at += 256 * KiB) {
        const qint64 length = std::min(256 * KiB, size - at);
        const std::string piece = source.readAt(at, length);
        if (std::ssize(piece) != length)
            throw fs::filesystem_error({}, file, std::make_error_code(std::errc::io_error));
        EVP_DigestUpdate(hash.get(), piece.data(), piece.size());
    }
    QByteArray digest(EVP_MD_get_size(EVP_sha256()), '\0');
    EVP_DigestFinal_ex(hash.get(), reinterpret_cast<unsigned char*>(digest.data()), nullptr);
    return digest.toHex().toStdString();
}

} // namespace ty::server
