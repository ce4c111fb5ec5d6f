#include "models/domain/job/Job.h"

#include "models/core/Text.h"

#include <QDir>
#include <QRegularExpression>

namespace ty {

QString Task::gpuText() const
{
    const QStringList indexes = textsOf(gpus, [](int index) { return QString::number(index); });
    return indexes.isEmpty() ? "–" : indexes.join(", ");
}

QString Task::exitText() const
{
    if (exitCode)
        return QString::number(*exitCode);
    return signal.isEmpty() ? "–" : signal;
}

std::optional<QString> JobSummary::whyNot(JobAction action) const
{
    if (deletedAt.has_value() && action != JobAction::Restore && action != JobAction::Purge)
        return Tr::tr("The job is in the trash. Restore it first.");
    if (action == JobAction::Restore)
        return deletedAt ? std::nullopt : std::optional(Tr::tr("The job is not in the trash."));
    const bool deletes = action == JobAction::Delete || action == JobAction::Purge;
    if (external && action != JobAction::Stop && !deletes)
        return Tr::tr("The job was started outside Trainyard, which can only watch and stop it.");
    if (reason.code == ReasonCode::Imported && !deletes)
        return Tr::tr("The run was imported, so Trainyard has no code to run.");
    if (reason.code == ReasonCode::Damaged && !deletes)
        return reason.text;
    if (stale && deletes) // Its cluster may never come back.
        return std::nullopt;
    if (external && deletes && !hasEnded(status))
        return ty::whyNot(action, JobStatus::Running);
    const bool wouldReturn = status == JobStatus::Stopping && reason.code == ReasonCode::Preempted;
    return action == JobAction::Stop && wouldReturn ? std::nullopt : ty::whyNot(action, status);
}

QString JobSummary::progressOrReason(Time at) const
{
    if (const QString text = progressText(at); status == JobStatus::Running && !text.isEmpty())
        return text;
    if (status == JobStatus::Completed && progress.result)
        return progress.resultTag + ' ' + formatFigure(*progress.result);
    if (status == JobStatus::Completed && progress.loss)
        return progress.lossTag + ' ' + formatFigure(*progress.loss);
    const bool goesWell = reason.code == ReasonCode::Running || reason.code == ReasonCode::Completed;
    return goesWell && !lastOutput.isEmpty() ? lastOutput : reason.text;
}

QString exportPlaceOf(const Job& job, const Output& output)
{
    static const QRegularExpression awkward(R"([^\p{L}\p{N}._-]+|^[.-])");
    static const QRegularExpression slashes("/+$");
    if (!output.at.isEmpty())
        return output.to->below(QDir::cleanPath('/' + QString(output.at).replace("{id}", job.id))).location();
    const QString folder = job.spec.name.left(60).replace(awkward, "_") + '_' + job.id;
    return QString(output.to->location()).remove(slashes) + '/' + folder + '/' + output.name;
}

QString checkpointName(const Job& job, const QString& path)
{
    for (const QString& folder : {job.checkpointFolder, job.workFolder, job.outputFolder.section('/', 0, -2)}) {
        if (path.startsWith(folder + '/'))
            return path.sliced(folder.size() + 1);
    }
    return path;
}

QString JobSummary::progressText(Time at) const
{
    return joined({progress.positionText(), status == JobStatus::Running ? progress.timeLeftText(at) : QString()});
}

std::optional<int> Attempt::exitCode() const
{
    const auto task = decidingTask.isEmpty() ? tasks.begin() : std::ranges::find(tasks, decidingTask, &Task::name);
    return task == tasks.end() || !hasEnded(status) ? std::nullopt : task->exitCode;
}

QString Attempt::figuresText() const
{
    if (!progress)
        return {};
    const QString loss = progress->lossTag.isEmpty() ? QString() : progress->lossTag + ' ' + progress->lossText();
    return joined({progress->positionText(), loss});
}

QList<Attempt> Job::sinceActivation() const
{
    qsizetype first = attempts.size() - 1;
    while (first > 0 && attempts[first].origin != AttemptOrigin::User)
        --first;
    return attempts.sliced(first);
}

int Job::restartsUsed() const
{
    const auto isRestart = [](const Attempt& attempt) { return attempt.origin == AttemptOrigin::Restart; };
    return static_cast<int>(std::find_if_not(attempts.rbegin(), attempts.rend(), isRestart) - attempts.rbegin());
}

int Job::retriesUsed() const
{
    return static_cast<int>(std::ranges::count(sinceActivation(), AttemptOrigin::Retry, &Attempt::origin));
}

JobSummary Job::summary() const
{
    const Attempt& attempt = current();
    return {.id = id,
            .name = spec.name,
            .description = spec.description,
            .project = spec.project,
            .owner = owner,
            .cluster = spec.cluster,
            .environment = spec.environment.value_or(Environment{}).label(),
            .resources = totalOf(spec.tasks()),
            .gpuType = spec.gpuType(),
            .status = attempt.status,
            .reason = attempt.reason,
            .stale = stale,
            .exitCode = attempt.exitCode(),
            .attempt = attempt.number,
            .createdAt = createdAt,
            .listedAt = listedAt,
            .startedAt = attempt.startedAt,
            .endedAt = attempt.endedAt,
            .lastOutput = lastOutput,
            .progress = progress,
            .group = group,
            .groupName = groupName,
            .health = attempt.health,
            .taskCount = static_cast<int>(spec.deployment.value_or(Deployment{}).taskCount()),
            .urgent = spec.isUrgent(),
            .external = external,
            .schedulerId = capabilities().ownsQueue ? attempt.schedulerId : QString(),
            .stoppedWithSweep = attempt.stoppedWithSweep,
            .deletedAt = deletedAt};
}

} // namespace ty
