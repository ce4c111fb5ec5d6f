#pragma once

#include "models/core/Result.h"
#include "models/results/CurveSet.h"

#include <functional>

namespace ty {

/// The shortest text that reads back as this value, or NaN, Infinity or -Infinity.
QByteArray exactNumber(double value);

enum class CurveFormat {
    Json,   ///< Each point is `[wall time, step, value]`, as in TensorBoard's own API.
    Csv,    ///< `run,tag,step,wall_time,value`.
    Packed, ///< A line of JSON without the points, and then 24 bytes for each of them.
};
constexpr auto enumKeys(CurveFormat)
{
    return std::array{"json", "csv", "packed"};
}

/// Gives curves as text or bytes in pieces, so that millions of points are never held twice.
class CurveWriter {
public:
    CurveWriter(CurveSet set, CurveFormat format) : m_set(std::move(set)), m_format(format) {}

    /// Empty at the end.
    QByteArray next();
    Result<> writeAll(const std::function<Result<>(const QByteArray&)>& write);

private:
    QByteArray head() const;
    void append(QByteArray& piece, const Curve& curve, qsizetype count) const;

    CurveSet m_set;
    CurveFormat m_format;
    qsizetype m_curve = -1;
    qsizetype m_point = 0;
};

Result<CurveSet> unpackCurves(const QByteArray& bytes);

} // namespace ty
