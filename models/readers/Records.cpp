#include "models/readers/Records.h"

#include <boost/crc.hpp>

#include <bit>
#include <cstring>
#include <utility>

#ifdef __x86_64__
#include <nmmintrin.h>
#endif

namespace ty::readers {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::int64_t recordHead = 12;
constexpr std::int64_t recordFrame = recordHead + 4;
/// A larger one is a graph or a video, and is skipped unread.
constexpr std::int64_t largestRecord = 16 << 20;

template <class Number>
Number numberAt(std::string_view bytes, size_t offset)
{
    Number number = 0;
    std::memcpy(&number, bytes.data() + offset, sizeof number);
    return number;
}

#ifdef __x86_64__
[[gnu::target("sse4.2")]] std::uint32_t crcByInstruction(std::string_view bytes)
{
    std::uint64_t wide = 0xFFFFFFFF;
    for (; bytes.size() >= sizeof wide; bytes.remove_prefix(sizeof wide))
        wide = _mm_crc32_u64(wide, numberAt<std::uint64_t>(bytes, 0));
    auto crc = static_cast<std::uint32_t>(wide);
    for (const char byte : bytes)
        crc = _mm_crc32_u8(crc, byte);
    return ~crc;
}
#endif

std::uint32_t crc32c(std::string_view bytes)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("sse4.2"))
        return crcByInstruction(bytes);
#endif
    boost::crc_optimal<32, 0x1EDC6F41, 0xFFFFFFFF, 0xFFFFFFFF, true, true> crc;
    crc.process_bytes(bytes.data(), bytes.size());
    return crc.checksum();
}

std::uint32_t maskedCrc32c(std::string_view bytes)
{
    return std::rotr(crc32c(bytes), 15) + 0xA282EAD8;
}

} // namespace

std::string withChecksum(std::string_view bytes)
{
    const auto checksum = std::bit_cast<std::array<char, 4>>(maskedCrc32c(bytes));
    return std::string(bytes).append(checksum.data(), checksum.size());
}

std::string recordOf(std::string_view message)
{
    const auto length = std::bit_cast<std::array<char, 8>>(std::uint64_t{message.size()});
    return withChecksum({length.data(), length.size()}) + withChecksum(message);
}

bool RecordScanner::scan(const OpenFile& file, const std::function<void(std::string_view)>& take)
{
    constexpr std::int64_t chunk = 256 << 10;
    const std::int64_t stopAt = m_offset + Reader::portion;
    std::string buffer;
    for (std::int64_t needed = 0; !m_isAbandoned && file.size - m_offset >= std::max(needed, recordFrame);) {
        if (m_offset >= stopAt)
            return true;
        const std::int64_t wanted = std::min(file.size - m_offset, std::max(needed, chunk));
        const std::string_view bytes = file.read(m_offset, wanted, buffer);
        if (std::ssize(bytes) < wanted)
            break;
        needed = takeRecords(bytes, file.size, take);
    }
    return false;
}

std::int64_t RecordScanner::takeRecords(std::string_view bytes, std::int64_t fileSize,
                                        const std::function<void(std::string_view)>& take)
{
    while (std::ssize(bytes) >= recordHead) {
        const auto length = numberAt<std::uint64_t>(bytes, 0);
        if (maskedCrc32c(bytes.substr(0, 8)) != numberAt<std::uint32_t>(bytes, 8) || length >> 48 != 0) {
            m_isAbandoned = true;
            m_damage = " is damaged at byte " + std::to_string(m_offset) + ", so the rest of it is left out.";
            return 0;
        }
        const std::int64_t size = static_cast<std::int64_t>(length) + recordFrame;
        if (size > std::ssize(bytes) && (size <= largestRecord || size > fileSize - m_offset))
            return size;
        if (size > std::ssize(bytes)) {
            m_offset += size;
            return 0;
        }
        const std::string_view message = bytes.substr(recordHead, length);
        bool isSound = maskedCrc32c(message) == numberAt<std::uint32_t>(bytes, recordHead + length);
        try {
            if (isSound)
                take(message);
        } catch (const protozero::exception&) {
            isSound = false;
        }
        if (!isSound && !std::exchange(m_hasSkipped, true))
            m_damage = " has a damaged record at byte " + std::to_string(m_offset) + ", which is left out.";
        m_offset += size;
        bytes.remove_prefix(size);
    }
    return 0;
}

std::string RecordScanner::takeWarning(const std::string& path)
{
    return m_damage.empty() ? std::string() : path + std::exchange(m_damage, {});
}

std::vector<std::string_view> fieldsOf(std::string_view message, int field)
{
    std::vector<std::string_view> values;
    for (protozero::pbf_reader fields(message.data(), message.size());
         fields.next(field, protozero::pbf_wire_type::length_delimited);)
        values.push_back(bytesOf(fields));
    return values;
}

std::string_view fieldOf(std::string_view message, int field)
{
    const std::vector<std::string_view> values = fieldsOf(message, field);
    return values.empty() ? std::string_view() : values.back();
}

} // namespace ty::readers
