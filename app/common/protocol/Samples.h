#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

// The `samples` file: a header, then records of one size, so that a time can be found by bisection. Little-endian.
namespace ty::run {

constexpr float missingValue = std::numeric_limits<float>::quiet_NaN();

struct GpuSample {
    float percent = missingValue;
    float usedBytes = missingValue;
    float totalBytes = missingValue;
};

struct Sample {
    std::int64_t timeMs = 0;
    float cores = missingValue;
    float memoryBytes = missingValue;
    std::vector<GpuSample> gpus; ///< In the order of the launch's GPUs.
};

struct SampleLayout {
    static constexpr std::int64_t headerBytes = 16;

    std::uint32_t gpuCount = 0;
    std::uint32_t intervalMs = 0; ///< The longest planned time between two samples.

    static std::optional<SampleLayout> fromHeader(std::string_view header);
    std::string header() const;
    std::int64_t recordBytes() const { return 16 + 12 * static_cast<std::int64_t>(gpuCount); }
    std::string encode(const Sample& sample) const;
    /// `record` holds at least recordBytes().
    void decode(std::string_view record, Sample& sample) const;
};

} // namespace ty::run
