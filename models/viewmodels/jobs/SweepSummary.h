#pragma once

#include "models/domain/job/Job.h"

namespace ty {

/// The row that stands for a sweep's jobs. Its id is the sweep's.
JobSummary sweepSummary(const QList<const JobSummary*>& members);

} // namespace ty
