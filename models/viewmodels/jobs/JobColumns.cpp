#include "models/viewmodels/jobs/JobColumns.h"

#include "models/domain/job/Sweep.h"

#include <QLocale>

namespace ty {
namespace {

QString createdText(Time time, Time clock)
{
    const QDateTime local = toLocal(time);
    const QDate today = toLocal(clock).date();
    if (local.date() == today)
        return JobColumns::tr("Today %1").arg(local.toString("HH:mm"));
    return QLocale().toString(local, local.date().year() == today.year() ? "d MMM HH:mm" : "d MMM yyyy");
}

} // namespace

QString JobColumns::titleOf(int column)
{
    static const QStringList titles{tr("Name"),        tr("Status"),      tr("Progress or reason"),
                                    tr("Loss"),        tr("Project"),     tr("Compute"),
                                    tr("Environment"), tr("Owner"),       tr("Cluster"),
                                    tr("Attempt"),     tr("Exit code"),   tr("Duration"),
                                    tr("Created"),     tr("Description"), tr("Id")};
    return titles.value(column);
}

QString JobColumns::textOf(const JobSummary& job, int column, Time clock)
{
    const QString none = QStringLiteral("–");
    const std::optional<Duration> runTime = job.runTime(clock);
    switch (column) {
    case Name:
        return nameInSweep(job.name, job.groupName);
    case Status:
        return label(job.status);
    case Progress:
        return job.stale ? tr("Last known: %1").arg(job.progressOrReason(clock)) : job.progressOrReason(clock);
    case Loss:
        return job.progress.lossText();
    case Project:
        return job.project;
    case Compute:
        return describeResources(job.resources, job.gpuType);
    case Environment:
        return job.environment;
    case Owner:
        return job.owner;
    case Cluster:
        return job.cluster;
    case AttemptNumber:
        return QString::number(job.attempt);
    case ExitCode:
        return job.exitCode ? QString::number(*job.exitCode) : none;
    case RunTime:
        return runTime ? formatDuration(std::max(*runTime, Duration(0))) : none;
    case Created:
        return createdText(job.createdAt, clock);
    case Description:
        return job.description.simplified();
    default:
        return job.id;
    }
}

JobColumns::SortKey JobColumns::sortKeyOf(const JobSummary& job, int column, Time clock)
{
    const auto of = [](auto... figures) { return SortKey{{static_cast<double>(figures)...}}; };
    switch (column) {
    case Loss:
        return of(job.progress.loss.value_or(HUGE_VAL));
    case Status:
        return of(static_cast<int>(job.status));
    case Compute:
        return of(job.resources.gpus, job.resources.milliCpus, job.resources.memory);
    case AttemptNumber:
        return of(job.attempt);
    case ExitCode:
        return of(job.exitCode.has_value(), job.exitCode.value_or(0));
    case RunTime:
        return of(job.startedAt.has_value(), job.runTime(clock).value_or(Duration()).count());
    case Created:
        return {};
    default:
        return {.text = textOf(job, column, clock)};
    }
}

} // namespace ty
