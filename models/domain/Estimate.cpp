#include "models/domain/Estimate.h"

#include "models/domain/Text.h"
#include "models/domain/Wire.h"

#include <QCryptographicHash>
#include <QRegularExpression>

#include <cmath>

namespace ty {

using namespace std::chrono_literals;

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

QString startText(std::optional<Time> start, Time at)
{
    if (!start)
        return Tr::tr("unknown");
    if (*start - at < 1s)
        return Tr::tr("at once");
    return Tr::tr("%1, in %2").arg(formatMoment(*start, at), formatDuration(*start - at));
}

QString costText(const Cost& cost)
{
    return cost.storage < 0.0001
               ? formatMoney(cost.total())
               : Tr::tr("%1 (compute %2, storage %3)")
                     .arg(formatMoney(cost.total()), formatMoney(cost.gpu), formatMoney(cost.storage));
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

QString likenessOf(const JobSpec& spec)
{
    static const QRegularExpression harmless(
        R"((^|[-_.])(lr|learning.?rate|seed|weight.?decay|wd|momentum|dropout|betas?\d?|eps(ilon)?|warmup.*|scheduler)"
        R"(|gamma|label.?smoothing|run.?name|out(put)?(.?dir)?|log.?dir)$)",
        QRegularExpression::CaseInsensitiveOption);
    JobSpec core{.cluster = spec.cluster,
                 .environment = spec.environment,
                 .baseModel = spec.baseModel,
                 .code = spec.code.isEmpty() ? spec.snapshot : spec.code,
                 .startIn = spec.startIn,
                 .workdir = spec.workdir,
                 .command = spec.command,
                 .startupFile = spec.startupFile,
                 .parameters = spec.parameters,
                 .env = spec.env,
                 .compute = Compute{.resources = spec.resources(), .gpuType = spec.gpuType()},
                 .deployment = spec.isDistributed() ? spec.deployment : std::nullopt,
                 .data = spec.dataSources(),
                 .checkpoints = CheckpointPolicy{.from = spec.checkpointPolicy().from}};
    core.parameters.removeIf([](const Parameter& parameter) { return parameter.name.contains(harmless); });
    std::ranges::stable_sort(core.parameters, {}, &Parameter::name);
    return QString::fromLatin1(QCryptographicHash::hash(toJson(core), QCryptographicHash::Sha256).left(16).toHex());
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

QList<Fact> estimateFacts(const Estimate& estimate, std::optional<JobStatus> status, Time at)
{
    if (status && hasEnded(*status))
        return estimate.spent ? QList<Fact>{{Tr::tr("Cost"), costText(*estimate.spent)}} : QList<Fact>();
    const QStringList bases{Tr::tr("unknown"),          Tr::tr("%1, like earlier jobs"),
                            Tr::tr("%1, at this pace"), Tr::tr("%1 at most"),
                            Tr::tr("%1 at most"),       "%1"};
    QList<Fact> facts;
    if (estimate.queuePosition)
        facts << Fact{Tr::tr("Place in queue"), QString::number(*estimate.queuePosition)};
    if (!status || status == JobStatus::Queued)
        facts << Fact{Tr::tr("Expected start"), startText(estimate.startsAt, at)};
    const QString basis = bases.value(static_cast<qsizetype>(estimate.basis));
    facts << Fact{Tr::tr("Expected duration"),
                  estimate.durationSeconds ? basis.arg(formatDuration(*estimate.durationSeconds * 1s)) : bases.first()};
    const bool isBound = estimate.basis == DurationBasis::TimeLimit || estimate.basis == DurationBasis::CostLimit;
    facts << Fact{Tr::tr("Expected cost"),
                  estimate.cost ? (isBound ? basis : "%1").arg(costText(*estimate.cost)) : bases.first()};
    if (estimate.spent && estimate.spent->total() > 0)
        facts << Fact{Tr::tr("Cost so far"), costText(*estimate.spent)};
    return facts;
}

} // namespace ty
