#pragma once

#include "models/readers/Reader.h"

#include <protozero/pbf_reader.hpp>

#include <functional>

// A record is a 64-bit length, the length's checksum, a protobuf message, and the message's checksum. TensorBoard's
// event files and our stores are made of these.
namespace ty::readers {

std::string withChecksum(std::string_view bytes);
std::string recordOf(std::string_view message);

/// Follows a file of records as it grows.
class RecordScanner {
public:
    /// Gives `take` the next messages that are whole. Returns whether there are more.
    bool scan(const OpenFile& file, const std::function<void(std::string_view)>& take);
    /// A sentence about damage that was found since the last call, or nothing.
    std::string takeWarning(const std::string& path);

private:
    /// Returns how many bytes the next record needs, or 0 to read on.
    std::int64_t takeRecords(std::string_view bytes, std::int64_t fileSize,
                             const std::function<void(std::string_view)>& take);

    std::int64_t m_offset = 0;
    bool m_isAbandoned = false;
    bool m_hasSkipped = false;
    std::string m_damage;
};

/// The key of a field that holds a text or a message.
constexpr std::uint32_t nested(int field)
{
    return protozero::tag_and_type(field, protozero::pbf_wire_type::length_delimited);
}

inline std::string_view bytesOf(protozero::pbf_reader& message)
{
    const protozero::data_view view = message.get_view();
    return {view.data(), view.size()};
}

/// The values of a message's field that holds texts or messages.
std::vector<std::string_view> fieldsOf(std::string_view message, int field);
/// The last of those, or an empty one.
std::string_view fieldOf(std::string_view message, int field);

} // namespace ty::readers
