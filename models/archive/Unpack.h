#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <stdexcept>

// Free of Qt, since the runner unpacks downloads with it.
namespace ty::unpacking {

struct Amount {
    std::int64_t files = 0;
    std::int64_t bytes = 0;
};

struct Failure : std::runtime_error {
    enum class Kind {
        Unreadable, ///< what() is libarchive's cause.
        Outside,    ///< what() is the entry that leads outside, or is not a file, folder or link.
        TooLarge
    };
    Failure(Kind kind, const std::string& text) : std::runtime_error(text), kind(kind) {}
    Kind kind;
};

/// Which time the unpacked files get.
enum class Times { Now, Kept };

/// Throws Failure if the entries declare more than `limit`. That is far quicker than finding it out by unpacking them.
void checkSize(const std::filesystem::path& file, Amount limit);

/// Unpacks a zip file or a tar file (plain, gzip, bzip2, xz or zstd) into `target`, and writes nothing outside it.
/// `progress` hears how many bytes of the archive have been read. Throws Failure, or a filesystem_error.
Amount unpack(const std::filesystem::path& file, const std::filesystem::path& target, Amount limit,
              const std::function<void(std::int64_t)>& progress = {}, Times times = Times::Now);

} // namespace ty::unpacking
