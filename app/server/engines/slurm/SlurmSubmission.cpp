#include "app/server/engines/slurm/SlurmSubmission.h"

#include "app/server/engines/launch/TaskOrders.h"
#include "app/server/engines/remote/Mirror.h"
#include "app/server/engines/slurm/SnapshotSending.h"
#include "models/core/Limits.h"
#include "models/core/Text.h"
#include "models/domain/job/Estimate.h"

#include <QFile>

namespace ty::server {
namespace {

bool spansNodesWithMpi(const SlurmSubmission& submission)
{
    return submission.batch.layout.nodes > 1
           && submission.job.spec.deployment.value_or(Deployment{}).type == DeploymentType::Mpi;
}

QString mailboxOf(const Job& job)
{
    return job.clusterFolder + "/mpi";
}

/// The ranks of a node run under one task there: the launcher, or else the node's first worker.
void routeMpi(run::Plan& plan, const SlurmSubmission& submission)
{
    const std::string mailbox = mailboxOf(submission.job).toStdString();
    for (run::PlacedLaunch& task : plan.tasks) {
        run::Launch& launch = task.launch;
        if (!launch.leadsNode)
            continue;
        launch.gpus.clear();
        QStringList numbered;
        for (const slurm::NodeLayout::Seat& seat : submission.batch.layout.seats) {
            for (const int gpu : seat.node == task.node ? seat.gpus : QList<int>()) {
                launch.gpus.push_back(gpu);
                numbered << QString::number(gpu);
            }
        }
        routeMpiThrough(launch, mailbox, submission.batch.runner, task.node > 0);
        launch.variables.emplace_back("CUDA_VISIBLE_DEVICES", numbered.join(',').toStdString());
        launch.foldersToMake.push_back(mailbox);
        launch.container.milliCpus = submission.batch.layout.perNode.milliCpus;
        launch.container.memoryBytes = submission.batch.layout.perNode.memory;
        for (run::Container* container : {&launch.container, &launch.apptainer})
            container->mounts.push_back(submission.batch.runner.toStdString());
    }
}

Result<> writeBatch(const SlurmSubmission& submission, const run::Plan& plan, const ClusterAccount& account)
{
    const run::BatchFolder folder{submission.batch.folder.toStdString()};
    std::string secrets = slurm::secretSetupOf(submission.batch);
    for (const run::PlacedLaunch& task : plan.tasks)
        secrets += task.launch.hasSecrets ? run::serialize(submission.secrets) : "";
    const QString agent = mailboxOf(submission.job) + '/' + run::mpiAgentName;
    const bool isWritten = account.makeFolders(submission.job.clusterFolder, 0700)
                           && account.makeFolders(submission.batch.folder, 0700)
                           && (!spansNodesWithMpi(submission)
                               || (account.makeFolders(mailboxOf(submission.job)) && account.remove(agent)
                                   && account.link(agent, submission.batch.runner)))
                           && account.writeAtomically(folder.plan(), run::serialize(plan))
                           && account.writeAtomically(folder.secrets(), secrets)
                           && account.writeAtomically(folder.script(), slurm::scriptOf(submission.batch).toStdString());
    return isWritten ? Result<>() : failureAt(account, submission.batch.folder, errno);
}

/// The launches of its tasks, with placeholders for the nodes.
run::Plan planOf(const SlurmSubmission& submission, const JobFiles& files, const ClusterAccount& account,
                 const QString& code)
{
    Job job = submission.job;
    const QList<slurm::NodeLayout::Seat>& seats = submission.batch.layout.seats;
    for (qsizetype i = 0; i < seats.size(); ++i) {
        job.current().tasks[i].node = fromUtf8(run::hostPlaceholder(seats[i].node));
        job.current().tasks[i].gpus = seats[i].gpus;
    }
    if (job.spec.isInContainer())
        job.spec.environment->runtime = fromKey<ContainerRuntime>(submission.containerRuntime);

    run::Plan plan;
    const TaskOrders orders(job, files, account);
    for (qsizetype i = 0; i < seats.size(); ++i) {
        run::Launch launch = orders.orderFor(i).launch;
        launch.codeSource = code.toStdString();
        launch.prefersBaseVariables = !submission.batch.options.setup.isEmpty();
        launch.leadsNode = std::ranges::count(plan.tasks, seats[i].node, &run::PlacedLaunch::node) == 0;
        plan.tasks.push_back({seats[i].node, launch});
    }
    if (spansNodesWithMpi(submission))
        routeMpi(plan, submission);
    return plan;
}

} // namespace

Result<slurm::Receipt> submitBatch(const SlurmSubmission& submission, const JobFiles& files,
                                   const ClusterAccount& account)
{
    const run::BatchFolder folder{submission.batch.folder.toStdString()};
    const std::optional<QList<FileContent>> earlier = readParts(account, {{folder.id()}, {folder.reply()}});
    if (!earlier)
        return account.unreachableError();
    if (const QString id = fromUtf8(earlier->first().bytes).trimmed(); !id.isEmpty())
        return slurm::Receipt{slurm::Receipt::Kind::Accepted, id};
    if (earlier->last().exists() && !submission.startsOver)
        return slurm::parseReceipt(fromUtf8(earlier->last().bytes));

    const Result<QString> code = submission.job.spec.snapshot.isEmpty()
                                     ? Result(QString())
                                     : sendSnapshot(account, files, submission.job.spec.snapshot);
    if (const Result<> written =
            code ? writeBatch(submission, planOf(submission, files, account, *code), account) : code.error();
        !written)
        return written.error();
    files.holdFirstCheckpoint(submission.job, account);
    if (earlier->last().exists() && !account.remove(fromUtf8(folder.reply())))
        return failureAt(account, submission.batch.folder, errno);

    const CommandResult result = account.execute(slurm::submitCommand(submission.batch), std::chrono::minutes(3));
    if (!result.wasReached)
        return account.unreachableError();
    const slurm::Receipt receipt = slurm::parseReceipt(result.output);
    if (receipt.kind == slurm::Receipt::Kind::Refused)
        account.remove(fromUtf8(folder.secrets()));
    return receipt;
}

JobSpec withDefaultsOf(const SlurmConnection& connection, JobSpec spec)
{
    spec.slurm = connection.defaults().overlaidWith(spec.slurmOptions());
    return spec;
}

QString batchFolderOf(const Job& job)
{
    return job.clusterFolder + "/attempts/" + QString::number(job.firstOfRestarts());
}

Result<slurm::Batch> batchFor(const Job& job, const SlurmConnection& connection)
{
    const JobSpec spec = withDefaultsOf(connection, job.spec);
    const slurm::NodeLayout layout = TRY(slurm::layOutOn(spec, connection.status()));
    return slurm::Batch{.name = spec.name,
                        .tag = slurm::tagOf(job.id, job.firstOfRestarts()),
                        .folder = batchFolderOf(job),
                        .runner = connection.account()->runner(),
                        .layout = layout,
                        .options = spec.slurmOptions(),
                        .timeLimit = Allowance::of(job).running,
                        .delay = job.current().restsUntil().value_or(Time()) - now()};
}

} // namespace ty::server
