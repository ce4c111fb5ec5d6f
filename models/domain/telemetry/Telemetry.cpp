#include "models/domain/telemetry/Telemetry.h"

#include "models/core/Text.h"

namespace ty {

QString label(Metric metric)
{
    static const std::array labels{Tr::tr("GPU utilization"), Tr::tr("GPU memory"), Tr::tr("CPU usage"),
                                   Tr::tr("CPU memory")};
    return labels.at(static_cast<size_t>(metric));
}

QString formatMetric(Metric metric, double value)
{
    if (metric == Metric::GpuUtilization)
        return Tr::tr("%1 %").arg(value, 0, 'f', 0);
    if (metric == Metric::CpuUsage)
        return Tr::tr("%1 cores").arg(value, 0, 'f', value < 10 ? 2 : 1);
    return formatSize(static_cast<qint64>(value));
}

} // namespace ty
