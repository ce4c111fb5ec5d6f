#pragma once

#include "models/domain/job/Job.h"

namespace ty {

/// A cell that stays text in a spreadsheet.
QByteArray csvText(const QString& text);

/// With figures as numbers, and times in UTC. `at` ends the duration of a running job.
QByteArray jobsCsv(const QList<const JobSummary*>& jobs, Time at);

} // namespace ty
