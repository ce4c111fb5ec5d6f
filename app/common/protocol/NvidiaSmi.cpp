#include "app/common/protocol/NvidiaSmi.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace ty::run {
namespace {

/// Takes the text up to the next `separator` off the front of `rest`, and trims it.
std::string_view nextField(std::string_view& rest, char separator)
{
    const size_t end = std::min(rest.find(separator), rest.size());
    std::string_view field = rest.substr(0, end);
    rest.remove_prefix(std::min(end + 1, rest.size()));
    field.remove_prefix(std::min(field.find_first_not_of(" \r"), field.size()));
    return field.substr(0, field.find_last_not_of(" \r") + 1);
}

std::optional<double> figure(std::string_view field, double unit = 1)
{
    double value = 0;
    if (std::from_chars(field.data(), field.data() + field.size(), value).ec != std::errc() || std::isnan(value)
        || value < 0 || value >= 1e9)
        return std::nullopt;
    return value * unit;
}

} // namespace

std::vector<std::string> nvidiaSmiArguments()
{
    // The name comes last, since it is the one field that could hold a comma.
    return {"--query-gpu=index,utilization.gpu,memory.used,memory.total,name", "--format=csv,noheader,nounits"};
}

std::vector<GpuReport> parseNvidiaSmi(std::string_view output)
{
    constexpr double mebibyte = 1 << 20;
    std::vector<GpuReport> reports;
    while (!output.empty()) {
        std::string_view row = nextField(output, '\n');
        if (std::ranges::count(row, ',') < 4)
            continue;
        const std::optional<double> index = figure(nextField(row, ','));
        if (!index)
            continue;
        GpuReport& report = reports.emplace_back();
        report.index = static_cast<int>(*index);
        report.percent = figure(nextField(row, ','));
        report.usedBytes = figure(nextField(row, ','), mebibyte);
        report.totalBytes = figure(nextField(row, ','), mebibyte);
        report.name = nextField(row, '\n');
    }
    return reports;
}

} // namespace ty::run
