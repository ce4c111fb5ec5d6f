#include "app/common/protocol/Samples.h"

#include <bit>

namespace ty::run {
namespace {

static_assert(std::endian::native == std::endian::little);
static_assert(sizeof(GpuSample) == 12);

constexpr std::string_view sampleMagic = "TYSAMP01";
constexpr std::uint32_t mostGpus = 256;

template <class T>
void put(std::string& out, const T& value)
{
    out.append(reinterpret_cast<const char*>(&value), sizeof value);
}

template <class T>
void take(std::string_view& in, T& value)
{
    in.copy(reinterpret_cast<char*>(&value), sizeof value);
    in.remove_prefix(sizeof value);
}

} // namespace

std::optional<SampleLayout> SampleLayout::fromHeader(std::string_view header)
{
    if (std::ssize(header) < headerBytes || !header.starts_with(sampleMagic))
        return std::nullopt;
    header.remove_prefix(sampleMagic.size());
    SampleLayout layout;
    take(header, layout.gpuCount);
    take(header, layout.intervalMs);
    return layout.gpuCount <= mostGpus ? std::optional(layout) : std::nullopt;
}

std::string SampleLayout::header() const
{
    std::string out(sampleMagic);
    put(out, gpuCount);
    put(out, intervalMs);
    return out;
}

std::string SampleLayout::encode(const Sample& sample) const
{
    std::string out;
    put(out, sample.timeMs);
    put(out, sample.cores);
    put(out, sample.memoryBytes);
    for (size_t i = 0; i < gpuCount; ++i)
        put(out, i < sample.gpus.size() ? sample.gpus[i] : GpuSample{});
    return out;
}

void SampleLayout::decode(std::string_view record, Sample& sample) const
{
    take(record, sample.timeMs);
    take(record, sample.cores);
    take(record, sample.memoryBytes);
    sample.gpus.resize(gpuCount);
    record.copy(reinterpret_cast<char*>(sample.gpus.data()), gpuCount * sizeof(GpuSample));
}

} // namespace ty::run
