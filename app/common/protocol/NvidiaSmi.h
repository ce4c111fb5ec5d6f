#pragma once

#include <optional>
#include <string>
#include <vector>

namespace ty::run {

/// One GPU as nvidia-smi reports it. A figure that it gives as `[N/A]` or `[Not Supported]` is unset.
struct GpuReport {
    int index = 0;
    std::optional<double> percent;
    std::optional<double> usedBytes;
    std::optional<double> totalBytes;
    std::string name;
};

std::vector<std::string> nvidiaSmiArguments();
/// Skips warnings and error messages, which nvidia-smi prints among its rows.
std::vector<GpuReport> parseNvidiaSmi(std::string_view output);

} // namespace ty::run
