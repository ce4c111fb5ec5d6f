#pragma once

#include <QString>

// The parts of the benchmarks that need Qt. Each prints its figures as one line of JSON.
namespace ty::bench {

/// 10 runs of 10 tags and 20,000 steps, as event files.
void writeRuns(const QString& folder);
/// How long a chart of a million points takes to zoom or pan, and be painted.
void measureFrames();

// These open the real window on the standard server.

/// Scrolls, sorts and filters the list, and notes the longest time for which the window did not answer.
void measureList();
/// How long each time slice takes from the request until it is painted.
void measureMetrics(const QString& job);
/// Shows the job's log until the program is ended.
void showLog(const QString& job);

} // namespace ty::bench
