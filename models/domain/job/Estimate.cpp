#include "models/domain/job/Estimate.h"

#include "models/core/Text.h"

#include <cmath>

namespace ty {
namespace {

Duration heldBy(const Attempt& attempt, Time at)
{
    return attempt.startedAt ? std::max(attempt.endedAt.value_or(at) - *attempt.startedAt, 0ms) : 0ms;
}

/// Rounding up to the minute takes no job over its limit. Only its grace time can.
Cost limitedCost(const Job& job, const Cost& hourly, Duration held)
{
    const Cost rounded = costOf(hourly, held);
    const auto runs = static_cast<double>(std::ranges::count(job.attempts, AttemptOrigin::User, &Attempt::origin));
    const double exact = hourly.total() * static_cast<double>(held.count()) / 3'600'000;
    const double most = std::max(job.spec.costLimit.value_or(0) * runs, exact);
    if (!job.spec.costLimit || rounded.total() <= most)
        return rounded;
    return {most * hourly.gpu / hourly.total(), most * hourly.storage / hourly.total()};
}

} // namespace

std::optional<Cost> hourlyCost(const JobSpec& spec)
{
    constexpr double hoursInAMonth = 730;
    std::optional<Cost> hourly;
    for (const PlannedTask& task : spec.tasks()) {
        const Compute& compute = task.compute;
        if (!compute.pricePerHour && (!compute.storagePrice || compute.storage <= 0))
            continue;
        hourly = hourly.value_or(Cost{});
        hourly->gpu += compute.pricePerHour.value_or(0);
        hourly->storage +=
            compute.storagePrice.value_or(0) * static_cast<double>(compute.storage) / GiB / hoursInAMonth;
    }
    return hourly;
}

Cost costOf(const Cost& hourly, Duration held)
{
    const double hours = static_cast<double>(std::chrono::ceil<std::chrono::minutes>(held).count()) / 60;
    const auto rounded = [](double amount) { return std::round(amount * 1e6) / 1e6; };
    return {rounded(hourly.gpu * hours), rounded(hourly.storage * hours)};
}

Allowance Allowance::of(const Job& job)
{
    Duration ran{0};
    Duration held{0};
    for (const Attempt& attempt : job.sinceActivation()) {
        if (attempt.number == job.current().number || !attempt.endedAt)
            continue;
        ran +=
            attempt.ranMs ? Duration(*attempt.ranMs) : *attempt.endedAt - attempt.runningAt.value_or(*attempt.endedAt);
        held += attempt.heldMs ? Duration(*attempt.heldMs) : heldBy(attempt, *attempt.endedAt);
    }
    Allowance allowance;
    if (job.spec.timeLimit)
        allowance.running = std::max(*job.spec.timeLimit - ran, 1ms);
    if (const double price = hourlyCost(job.spec).value_or(Cost{}).total(); job.spec.costLimit && price > 0) {
        constexpr double hoursInACentury = 876'000;
        const double hours = std::min(*job.spec.costLimit / price, hoursInACentury);
        allowance.holding = std::max(Duration(std::llround(hours * 3'600'000)) - held, 1ms);
    }
    return allowance;
}

std::pair<std::optional<Duration>, DurationBasis> expectedDuration(const Job& job, std::optional<Duration> usual,
                                                                   Time at)
{
    const Attempt& attempt = job.current();
    const Duration held = heldBy(attempt, at);
    if (hasEnded(attempt.status))
        return {held, DurationBasis::Measured};
    // Of a paused job, nobody knows when it goes on. One that has outlasted a forecast has proved it wrong.
    std::pair<std::optional<Duration>, DurationBasis> best{std::nullopt, DurationBasis::Unknown};
    if (attempt.status == JobStatus::Running && job.progress.endsAt > at - 1min)
        best = {held + std::max(*job.progress.endsAt - at, 0ms), DurationBasis::Progress};
    else if (usual > held && attempt.status != JobStatus::Paused)
        best = {usual, DurationBasis::EarlierJobs};
    const auto capAt = [&](Duration limit, DurationBasis basis) {
        if (!best.first || limit < best.first)
            best = {std::max(limit, held), basis};
    };
    const Allowance allowance = Allowance::of(job);
    if (allowance.running)
        capAt(heldBy(attempt, attempt.runningAt.value_or(at)) + *allowance.running, DurationBasis::TimeLimit);
    if (allowance.holding)
        capAt(*allowance.holding, DurationBasis::CostLimit);
    return best;
}

Estimate estimateOf(const Job& job, std::optional<Duration> usual, Time at)
{
    const auto [duration, basis] = expectedDuration(job, usual, at);
    Estimate estimate{.startsAt = job.current().startedAt, .basis = basis};
    if (duration)
        estimate.durationSeconds = std::chrono::round<std::chrono::seconds>(*duration).count();
    if (const std::optional<Cost> hourly = hourlyCost(job.spec)) {
        Duration held{0};
        for (const Attempt& attempt : job.attempts)
            held += heldBy(attempt, at);
        estimate.spent = limitedCost(job, *hourly, held);
        if (duration)
            estimate.cost = limitedCost(job, *hourly, held - heldBy(job.current(), at) + *duration);
    }
    return estimate;
}

} // namespace ty
