#pragma once

#include "models/domain/job/Job.h"

namespace ty {

/// In whatever currency the prices are.
struct Cost {
    double gpu = 0; ///< Of the compute, with its CPUs and memory.
    double storage = 0;

    double total() const { return gpu + storage; }
    bool operator==(const Cost&) const = default;
};

enum class DurationBasis { Unknown, EarlierJobs, Progress, TimeLimit, CostLimit, Measured };
constexpr auto enumKeys(DurationBasis)
{
    return std::array{"unknown", "earlier_jobs", "progress", "time_limit", "cost_limit", "measured"};
}

/// What is unset is unknown.
struct Estimate {
    std::optional<int> queuePosition; ///< From 1. Unset for a job that does not wait.
    std::optional<Time> startsAt;
    std::optional<qint64> durationSeconds; ///< Of the attempt.
    DurationBasis basis = DurationBasis::Unknown;
    std::optional<Cost> cost; ///< Of all attempts, once this one has ended.
    std::optional<Cost> spent;

    bool operator==(const Estimate&) const = default;
};

/// Of all tasks. Nothing if none of them has a price.
std::optional<Cost> hourlyCost(const JobSpec& spec);
/// For every minute that has begun.
Cost costOf(const Cost& hourly, Duration held);

/// What the job's limits leave to its latest attempt. Restarts and retries share them, and Activate renews them.
struct Allowance {
    std::optional<Duration> running; ///< By the time limit.
    std::optional<Duration> holding; ///< By the cost limit. The preparation counts too.

    static Allowance of(const Job& job);
};

/// Of the latest attempt, with its basis. `usual` is what like jobs have taken.
std::pair<std::optional<Duration>, DurationBasis> expectedDuration(const Job& job, std::optional<Duration> usual,
                                                                   Time at);
/// All but the place in the queue and the start.
Estimate estimateOf(const Job& job, std::optional<Duration> usual, Time at);

} // namespace ty
