#pragma once

#include "models/domain/job/JobBatch.h"

#include <QLayout>

// How the console speaks of many jobs at once.
namespace ty::ui {

/// A job's name in quotation marks, or "3 jobs".
QString subjectOf(const QList<JobSummary>& jobs);
/// Names the jobs above `details`, if a question could only count them.
QLayout* withNames(const QList<JobSummary>& jobs, QWidget* details);
/// A line for each of the first few.
QString linesAbout(const QList<BatchMessage>& messages);
QStringList idsOf(const QList<JobSummary>& jobs);

} // namespace ty::ui
