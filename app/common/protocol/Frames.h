#pragma once

#include <cstdint>
#include <optional>
#include <string>

// How `trainyard-runner exec` carries a session over its standard streams: a channel byte, a 32-bit little-endian
// length, and that many bytes.
namespace ty::run {

/// In place of a terminal's size: pipes that pass every byte unmasked, for a protocol such as SFTP.
inline constexpr const char* rawStreams = "raw";

enum class Channel : char {
    Input = 0,
    Output = 1,
    ErrorOutput = 2,
    Exit = 3,   ///< The exit code, in decimal.
    Resize = 4, ///< "COLUMNS ROWS", in decimal.
    EndOfInput = 5,
    Failure = 6, ///< A sentence on why the session could not start.
};

struct Frame {
    Channel channel = Channel::Input;
    std::string bytes;
};

inline std::string encodeFrame(Channel channel, std::string_view bytes)
{
    std::string frame(1, static_cast<char>(channel));
    for (int shift = 0; shift < 32; shift += 8)
        frame += static_cast<char>(bytes.size() >> shift);
    return frame.append(bytes);
}

/// Takes the first frame off `rest`, if all of it is there.
inline std::optional<Frame> takeFrame(std::string_view& rest)
{
    constexpr size_t headerBytes = 5;
    if (rest.size() < headerBytes)
        return std::nullopt;
    size_t length = 0;
    for (size_t i = headerBytes - 1; i > 0; --i)
        length = length << 8 | static_cast<unsigned char>(rest[i]);
    if (rest.size() < headerBytes + length)
        return std::nullopt;
    Frame frame{static_cast<Channel>(rest[0]), std::string(rest.substr(headerBytes, length))};
    rest.remove_prefix(headerBytes + length);
    return frame;
}

inline std::optional<Frame> takeFrame(std::string& buffer)
{
    std::string_view rest = buffer;
    std::optional<Frame> frame = takeFrame(rest);
    buffer.erase(0, buffer.size() - rest.size());
    return frame;
}

} // namespace ty::run
