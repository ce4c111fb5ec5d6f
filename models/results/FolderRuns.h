#pragma once

#include "models/results/CurveSet.h"

// Reads the results in a folder that no job has written. All of this blocks on the disk, and changes nothing there.
namespace ty {

CurveSet curvesInFolder(const QString& folder);

struct FoundRun {
    QString name;
    QString origin; ///< The same whenever this run is found again.
    QString place;  ///< Its file or folder.
    QByteArray store;
};

/// The runs of W&B, MLflow, Lightning, TensorBoard and others below the folder.
QList<FoundRun> runsInFolder(const QString& folder);

} // namespace ty
