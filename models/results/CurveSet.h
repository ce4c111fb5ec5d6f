#pragma once

#include "models/core/Keys.h"
#include "models/readers/Findings.h"

#include <QMap>
#include <QStringList>

namespace ty {

/// One tag of one run. Its steps rise.
struct Curve {
    QString run;
    QString tag;
    QList<CurvePoint> points;
    qsizetype from = 0; ///< In an update, the place of the first of `points`. Those before it are unchanged.
    CurveSource source = CurveSource::None;
};

constexpr auto enumKeys(CurveSource)
{
    return std::array{"none", "eventFiles", "wandb", "mlflow", "trainerState", "table", "visualdl", "log"};
}

/// A job's curves, or what has changed of them since a cursor.
struct CurveSet {
    QList<Curve> curves;                    ///< By run, and then by tag. An update lists them all too.
    CurveSource source = CurveSource::None; ///< The first of its curves' sources.
    QStringList warnings;
    QString cursor;
    QMap<QString, double> finalValues; ///< Results that have no curve.

    /// Afterwards each curve's `from` says where it has changed. Returns false if the update does not follow on.
    bool apply(CurveSet update);
};

/// At most about `count` of the points: of each stretch its lowest, its highest, and one that is not finite.
QList<CurvePoint> thinned(const QList<CurvePoint>& points, qsizetype count);

} // namespace ty
