#include "app/runner/transfer/Digest.h"

#include "app/common/system/File.h"

#include <nettle/base16.h>
#include <nettle/nettle-meta.h>

#include <stdexcept>
#include <vector>

namespace ty::runner {
namespace {

class Hash {
public:
    explicit Hash(const nettle_hash& kind) : m_kind(kind), m_state(kind.context_size / sizeof(std::uint64_t) + 1)
    {
        m_kind.init(m_state.data());
    }

    void add(std::string_view bytes)
    {
        m_kind.update(m_state.data(), bytes.size(), reinterpret_cast<const std::uint8_t*>(bytes.data()));
    }

    std::string hexadecimal()
    {
        std::vector<std::uint8_t> bytes(m_kind.digest_size);
        m_kind.digest(m_state.data(), bytes.size(), bytes.data());
        std::string text(BASE16_ENCODE_LENGTH(bytes.size()), '\0');
        base16_encode_update(text.data(), bytes.size(), bytes.data());
        return text;
    }

private:
    const nettle_hash& m_kind;
    std::vector<std::uint64_t> m_state;
};

} // namespace

std::string shortDigest(std::string_view text)
{
    Hash hash(nettle_sha256);
    hash.add(text);
    return hash.hexadecimal().substr(0, 32);
}

std::string digestOfFile(const std::string& algorithm, const std::string& path,
                         const std::function<void(std::int64_t)>& progress)
{
    const sys::File file = sys::File::openRegular(path);
    for (const nettle_hash* kind : {&nettle_md5, &nettle_sha1, &nettle_sha256, &nettle_sha512}) {
        if (algorithm != kind->name)
            continue;
        Hash hash(*kind);
        std::int64_t done = 0;
        for (std::string piece; !(piece = file.readAt(done, 1 << 20)).empty(); progress(done += std::ssize(piece)))
            hash.add(piece);
        return hash.hexadecimal();
    }
    throw std::runtime_error("there is no checksum called " + algorithm);
}

} // namespace ty::runner
