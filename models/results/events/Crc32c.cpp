#include "models/results/events/Crc32c.h"

#include <boost/crc.hpp>

#include <bit>
#include <cstring>

#ifdef __x86_64__
#include <nmmintrin.h>
#endif

namespace ty {
namespace {

#ifdef __x86_64__
[[gnu::target("sse4.2")]] std::uint32_t crcByInstruction(std::string_view bytes)
{
    std::uint64_t wide = 0xFFFFFFFF;
    for (std::uint64_t word = 0; bytes.size() >= sizeof word; bytes.remove_prefix(sizeof word)) {
        std::memcpy(&word, bytes.data(), sizeof word);
        wide = _mm_crc32_u64(wide, word);
    }
    auto crc = static_cast<std::uint32_t>(wide);
    for (const char byte : bytes)
        crc = _mm_crc32_u8(crc, byte);
    return ~crc;
}
#endif

std::uint32_t crcOf(std::string_view bytes)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("sse4.2"))
        return crcByInstruction(bytes);
#endif
    boost::crc_optimal<32, 0x1EDC6F41, 0xFFFFFFFF, 0xFFFFFFFF, true, true> crc;
    crc.process_bytes(bytes.data(), bytes.size());
    return crc.checksum();
}

} // namespace

std::uint32_t maskedCrc32c(std::string_view bytes)
{
    return std::rotr(crcOf(bytes), 15) + 0xA282EAD8;
}

} // namespace ty
