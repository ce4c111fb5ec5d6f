#pragma once

#include "models/domain/job/JobResults.h"
#include "models/domain/spec/Checkpoint.h"
#include "models/presentation/JobDetails.h"

// A job's results for a person to read, the same in the console and on the command line.
namespace ty {

/// The name, the last value and the best value of each.
QList<QStringList> metricRows(const QList<MetricResult>& metrics);
/// Without the packages and the text of the diff.
QList<Detail> provenanceDetails(const Provenance& provenance);
QString differenceText(const JobDifference& difference);

/// Such as "val_loss 0.31 · val_acc 0.9".
QString figuresText(const Checkpoint& checkpoint);

} // namespace ty
