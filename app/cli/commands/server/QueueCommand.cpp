#include "app/cli/support/Command.h"
#include "app/cli/support/KeyOptions.h"
#include "app/cli/support/Prompt.h"

#include <QRegularExpression>

namespace ty::cli {
namespace {

void printQueue(const Queue& queue)
{
    QList<QStringList> rows{{"#", "ID", "NAME", "PROJECT", "URGENT", "NEEDS", "START", "WHY IT WAITS"}};
    for (const QueueEntry& entry : queue.items)
        rows << QStringList{QString::number(entry.place),
                            entry.id,
                            entry.name,
                            entry.project,
                            entry.urgent ? "yes" : "-",
                            describeResources(entry.resources, entry.gpuType),
                            entry.startText(queue.at),
                            entry.reason.text};
    if (queue.capabilities().ownsQueue) {
        rows = {{"#", "SLURM", "ID", "NAME", "USER", "PARTITION", "NEEDS", "START", "WHY IT WAITS"}};
        for (const QueueEntry& entry : queue.items)
            rows << QStringList{QString::number(entry.place),
                                orDash(entry.schedulerId),
                                orDash(entry.id),
                                entry.urgent ? Tr::tr("%1 (urgent)").arg(entry.name) : entry.name,
                                orDash(entry.owner),
                                orDash(entry.partition),
                                describeResources(entry.resources, entry.gpuType),
                                entry.startText(queue.at),
                                entry.reason.text};
    }
    if (queue.machine.waitingJobs == 0)
        printLine(Tr::tr("No job is waiting."));
    else
        printTable(rows, true);
    if (const qsizetype more = queue.machine.waitingJobs - queue.items.size(); more > 0)
        printNote(Tr::tr("%1 more are waiting. --limit shows them.").arg(more));
    if (!queue.note.isEmpty() && !queue.items.isEmpty())
        printNote(queue.note);
    if (queue.machine.waitingJobs == 0 && !queue.capabilities().isRemote && isInteractive())
        printNote(Tr::tr("A cluster has a queue of its own, which --cluster shows."));
    if (queue.paused)
        printNote(Tr::tr("The queue is paused. Running jobs go on, and none starts."));
}

Result<int> printPlace(Session& session, const Call<Job>& change, bool json)
{
    const Job job = TRY(change.wait());
    const Estimate estimate = TRY(session.api().estimate(job.id).wait());
    QString place = Tr::tr("started");
    if (estimate.queuePosition)
        place = Tr::tr("place %1").arg(*estimate.queuePosition);
    else if (job.status() == JobStatus::Queued)
        place = Tr::tr("moved");
    printLineOrJson(json, job, job.spec.name + ": " + place + (job.spec.isUrgent() ? Tr::tr(", urgent") : QString()));
    return 0;
}

/// With `takesSlurmIds`, a number that names no job of Trainyard's is Slurm's id.
Result<QString> jobIdOf(Session& session, const QString& word, const QString& project, bool takesSlurmIds)
{
    static const QRegularExpression number(R"(^\d[\d_+]*\z)");
    const Result<Job> job = session.findJob(word, project);
    if (job)
        return job->id;
    if (takesSlurmIds && job.error().code == ErrorCode::NotFound && word.contains(number))
        return word;
    return job.error();
}

void declareQueueMove(Command command)
{
    const Command::JobArgument which = command.job();
    const QStringList& words = command.texts("WHERE", "top, up, down or bottom; or before JOB, or after JOB");
    const QString& cluster = command.text("--cluster NAME", "The job's cluster. On Slurm, JOB may then be Slurm's id");
    const bool& json = command.json();
    command.runs([&, which](Session& session) -> Result<int> {
        QueueMove move{fromKey<QueueStep>(words.first())};
        const bool isBeside = words.first() == "before" || words.first() == "after";
        if (words.size() != (isBeside ? 2 : 1) || (!isBeside && !move.to))
            return Error{
                ErrorCode::Invalid,
                Tr::tr("Say top, up, down, bottom, before JOB or after JOB, not %1.").arg(inQuotes(words.join(' ')))};
        const bool isOnCluster = JobSpec{.cluster = cluster}.isOnCluster();
        const QString id = TRY(jobIdOf(session, which.job, which.project, isOnCluster));
        if (isBeside) {
            QString& neighbour = words.first() == "before" ? move.before : move.after;
            neighbour = TRY(jobIdOf(session, words.last(), {}, isOnCluster));
        }
        if (!isOnCluster)
            return printPlace(session, session.api().move(id, move), json);
        const Queue queue = TRY(session.api().moveOnCluster(cluster, id, move).wait());
        printTextOrJson(json, queue, printQueue);
        return 0;
    });
}

void declareUrgency(Command command, bool isUrgent)
{
    command.runs([isUrgent, which = command.job(), &json = command.json()](Session& session) -> Result<int> {
        const Job job = TRY(session.findJob(which.job, which.project));
        return printPlace(session, session.api().setUrgent(job.id, isUrgent), json);
    });
}

void declareQueuePause(Command command, bool isPaused)
{
    command.runs([isPaused, &cluster = command.cluster(), &json = command.json()](Session& session) -> Result<int> {
        const Queue queue = TRY(session.ask(session.api().setQueuePaused(cluster, isPaused)));
        printLineOrJson(json, queue,
                        isPaused ? Tr::tr("The queue is paused. Running jobs go on, and none starts.")
                                 : Tr::tr("The queue is running."));
        return 0;
    });
}

void declareQueuePolicy(Command command)
{
    KeyOptions keys;
    keys.add(command, "--preemption on|off", "preemption", "Whether urgent jobs may preempt preemptible ones");
    keys.add(command, "--default-time-limit DURATION", "defaultTimeLimit",
             "The time limit of a new job that gives none; none removes it");
    keys.add(command, "--max-time-limit DURATION", "maxTimeLimit",
             "Refuse a job that asks for more time; none removes this limit");
    command.runs([keys, &cluster = command.cluster(), &json = command.json()](Session& session) -> Result<int> {
        const Queue queue = TRY(session.ask(session.api().queue(cluster, 0)));
        const QueuePolicy policy = TRY(readQueuePolicy(keys.changed(writeQueuePolicy(queue.policy))));
        if (policy != queue.policy)
            TRY(session.api().setQueuePolicy(cluster, policy).wait());
        const auto text = [](std::optional<Duration> limit) { return limit ? formatDuration(*limit) : Tr::tr("none"); };
        printTableOrJson(json, policy,
                         {{Tr::tr("Preemption"), policy.preemption ? "on" : "off"},
                          {Tr::tr("Default time limit"), text(policy.defaultTimeLimit)},
                          {Tr::tr("Maximum time limit"), text(policy.maxTimeLimit)}});
        return 0;
    });
}

} // namespace

void declareQueue(Command command)
{
    declareQueueMove(command.subcommand("move", "Move a waiting job among the urgent ones, or among the rest"));
    declareUrgency(command.subcommand("urgent", "Make a waiting job the last of the urgent ones"), true);
    declareUrgency(command.subcommand("normal", "Make an urgent job the first of the rest"), false);
    declareQueuePause(command.subcommand("pause", "Start no job until the queue is resumed"), true);
    declareQueuePause(command.subcommand("resume", "Start jobs again"), false);
    declareQueuePolicy(command.subcommand("policy", "Show or change preemption and the time limits"));
    const QString& limit = command.text("--limit N", "How many to list (default 1000)");
    command.runsAlone([&limit, &cluster = command.cluster(), &json = command.json()](Session& session) -> Result<int> {
        const int most = TRY(optionValue("--limit", limit, parseCount, 1000));
        const Queue queue = TRY(session.ask(session.api().queue(cluster, most)));
        printTextOrJson(json, queue, printQueue);
        return 0;
    });
}

} // namespace ty::cli
