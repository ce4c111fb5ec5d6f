#include "app/server/engines/slurm/SlurmReasons.h"

#include "models/core/Text.h"

#include <QRegularExpression>

namespace ty::server::slurm {
namespace {

/// The limits of an association or a QOS have some 200 names, which are all built from a few parts.
Reason limitReason(const QString& word)
{
    const QString whose = word.startsWith("QOS") ? Tr::tr("its QOS") : Tr::tr("your Slurm account");
    QString what = Tr::tr("resources");
    if (word.contains("Minutes") || word.contains("Wall"))
        what = Tr::tr("time");
    else if (word.contains("GRES", Qt::CaseInsensitive))
        what = Tr::tr("GPUs");
    else if (word.contains("Cpu", Qt::CaseInsensitive))
        what = Tr::tr("CPUs");
    else if (word.contains("Mem"))
        what = Tr::tr("memory");
    else if (word.contains("Node"))
        what = Tr::tr("nodes");
    else if (word.contains("Jobs") || word.contains("JobLimit"))
        what = Tr::tr("running jobs");
    if (word.startsWith("QOSMin"))
        return {ReasonCode::NeverFits,
                Tr::tr("Asks for less than the minimum of %1 that %2 demands (%3).").arg(what, whose, word)};
    if (word.contains("PerJob") || word.contains("PerNode"))
        return {ReasonCode::NeverFits, Tr::tr("Asks for more %1 than %2 allows one job (%3).").arg(what, whose, word)};
    return {ReasonCode::Quota, Tr::tr("The limit on %1 of %2 is reached (%3).").arg(what, whose, word)};
}

} // namespace

Reason whyPending(const Record& job)
{
    using enum ReasonCode;
    const Reason noNodes{WaitingForResources, Tr::tr("The nodes that it needs are down, drained or reserved.")};
    const QHash<QString, Reason> known{
        {"None", {Submitted, Tr::tr("Slurm has not looked at it yet.")}},
        {"Priority", {WaitingInQueue, Tr::tr("Jobs of a higher priority are ahead of it.")}},
        {"Resources", {WaitingForResources, Tr::tr("Waits for enough of the cluster to be free.")}},
        {"Dependency", {WaitingInQueue, Tr::tr("Waits for a job that it depends on.")}},
        {"DependencyNeverSatisfied",
         {NeverFits, Tr::tr("A job that it depends on has failed, so it will never start.")}},
        {"BeginTime", {Backoff, Tr::tr("Its earliest start time has not come yet.")}},
        {"JobHeldUser", {Held, Tr::tr("It is held. To let it go, run: scontrol release %1").arg(job.id)}},
        {"JobHeldAdmin", {Held, Tr::tr("An admin of the cluster has put it on hold.")}},
        {"JobHoldMaxRequeue", {Held, Tr::tr("It is held, since it was queued again too often.")}},
        {"JobArrayTaskLimit", {Quota, Tr::tr("As many tasks of its array run as may run at once.")}},
        {"Licenses", {WaitingForResources, Tr::tr("Waits for a licence to be free.")}},
        {"Reservation", {WaitingForResources, Tr::tr("Waits for its reservation.")}},
        {"ReqNodeNotAvail", noNodes},
        {"NodeDown", noNodes},
        {"Nodes", noNodes}, // "Nodes required for job are DOWN, DRAINED or reserved…"
        {"PartitionDown", {QueuePaused, Tr::tr("The partition %1 is down.").arg(job.partition)}},
        {"PartitionInactive", {QueuePaused, Tr::tr("The partition %1 starts no jobs at present.").arg(job.partition)}},
        {"PartitionNodeLimit",
         {NeverFits, Tr::tr("The partition %1 cannot give it that many nodes.").arg(job.partition)}},
        {"PartitionTimeLimit",
         {NeverFits, Tr::tr("Its time limit is longer than the partition %1 allows.").arg(job.partition)}},
        {"PartitionConfig", {NeverFits, Tr::tr("It asks for more than the partition %1 has.").arg(job.partition)}},
        {"BadConstraints", {NeverFits, Tr::tr("No nodes meet its constraints.")}},
        {"MaxMemPerLimit",
         {NeverFits, Tr::tr("It asks for more memory than the partition %1 allows.").arg(job.partition)}},
        {"InvalidAccount", {NeverFits, Tr::tr("Its Slurm account is not valid.")}},
        {"AccountNotAllowed",
         {NeverFits, Tr::tr("Its Slurm account may not use the partition %1.").arg(job.partition)}},
        {"InvalidQOS", {NeverFits, Tr::tr("Its QOS is not valid.")}},
        {"QOSNotAllowed", {NeverFits, Tr::tr("Its QOS is not allowed in the partition %1.").arg(job.partition)}},
        {"Prolog", {WaitingForResources, Tr::tr("The cluster is preparing its nodes.")}},
        {"Cleaning", {WaitingForResources, Tr::tr("The cluster is still cleaning up after its last run.")}},
    };
    static const QRegularExpression wordEnd("[ ,_]");
    const QString word = job.reason.isEmpty() ? "None" : job.reason.section(wordEnd, 0, 0);
    if (known.contains(word))
        return known[word];
    if (word.startsWith("QOS") || word.startsWith("Assoc") || word.startsWith("Max"))
        return limitReason(word);
    return {WaitingInQueue, Tr::tr("Slurm gives the reason %1.").arg(inQuotes(job.reason))};
}

QString stateInOutput(const QString& output)
{
    static const QRegularExpression memory("oom[-_]kill event|exceeded memory limit|Exceeded job memory limit");
    static const QRegularExpression notice(R"(\*\*\* (JOB|STEP) \S+ ON \S+ CANCELLED AT \S+ ?(.*?) ?\*\*\*)");
    static const QHash<QString, QString> causes{{"DUE TO TIME LIMIT", "TIMEOUT"},
                                                {"DUE TO PREEMPTION", "PREEMPTED"},
                                                {"DUE TO JOB REQUEUE", "PREEMPTED"},
                                                {"DUE TO NODE FAILURE", "NODE_FAIL"}};
    QString state;
    for (const QRegularExpressionMatch& match : notice.globalMatch(output)) {
        if (const QString cause = causes.value(match.captured(2).section(',', 0, 0)); !cause.isEmpty())
            return cause;
        if (match.captured(1) == "JOB" && !match.captured(2).contains("TASK FAILURE"))
            state = "CANCELLED";
    }
    return output.contains(memory) ? "OUT_OF_MEMORY" : state;
}

std::optional<Reason> whyEnded(const QString& state, const QString& output)
{
    using enum ReasonCode;
    const QHash<QString, Reason> known{
        {"TIMEOUT", {TimeLimit, Tr::tr("Slurm ended it at its time limit.")}},
        {"DEADLINE", {TimeLimit, Tr::tr("Slurm ended it at its deadline.")}},
        {"OUT_OF_MEMORY", {OutOfMemory, Tr::tr("Slurm ended it for using more memory than it had asked for.")}},
        {"NODE_FAIL", {NodeFailed, Tr::tr("One of its nodes failed.")}},
        {"BOOT_FAIL", {NodeFailed, Tr::tr("One of its nodes did not start up.")}},
        {"PREEMPTED", {Preempted, Tr::tr("Slurm preempted it for a job of a higher priority.")}},
        {"CANCELLED",
         {Cancelled, Tr::tr("Was cancelled outside Trainyard, with scancel or by an admin of the cluster.")}},
    };
    // These states are less exact than the output: a job that is killed for its memory is often only FAILED.
    const bool isVague = state.isEmpty() || state == "FAILED" || state == "CANCELLED" || state == "COMPLETING";
    const QString written = isVague ? stateInOutput(output) : QString();
    const auto found = known.constFind(written.isEmpty() ? state : written);
    return found == known.cend() ? std::nullopt : std::optional(*found);
}

QString controllerSilence(const QString& errors)
{
    return Tr::tr("Slurm's controller does not answer. %1").arg(complaintIn(errors));
}

} // namespace ty::server::slurm
