#include "app/server/engines/slurm/SlurmSubmission.h"

#include "app/server/engines/slurm/SnapshotSending.h"
#include "app/server/engines/remote/Mirror.h"
#include "app/server/engines/launch/TaskOrders.h"
#include "models/core/Limits.h"
#include "models/core/Text.h"

#include <QFile>

namespace ty::server {
namespace {

bool spansNodesWithMpi(const Shipment& shipment)
{
    return shipment.batch.spread.nodes > 1
           && shipment.job.spec.deployment.value_or(Deployment{}).type == DeploymentType::Mpi;
}

QString mailboxOf(const Job& job)
{
    return job.clusterFolder + "/mpi";
}

/// The ranks of a node run under one task there: the launcher, or else the node's first worker.
void routeMpi(run::Plan& plan, const Shipment& shipment)
{
    const std::string mailbox = mailboxOf(shipment.job).toStdString();
    for (run::PlacedLaunch& task : plan.tasks) {
        run::Launch& launch = task.launch;
        if (!launch.leadsNode)
            continue;
        launch.gpus.clear();
        QStringList numbered;
        for (const slurm::Spread::Seat& seat : shipment.batch.spread.seats) {
            for (const int gpu : seat.node == task.node ? seat.gpus : QList<int>()) {
                launch.gpus.push_back(gpu);
                numbered << QString::number(gpu);
            }
        }
        routeMpiThrough(launch, mailbox, shipment.batch.runner, task.node > 0);
        launch.variables.emplace_back("CUDA_VISIBLE_DEVICES", numbered.join(',').toStdString());
        launch.foldersToMake.push_back(mailbox);
        launch.container.milliCpus = shipment.batch.spread.perNode.milliCpus;
        launch.container.memoryBytes = shipment.batch.spread.perNode.memory;
        for (run::Container* container : {&launch.container, &launch.apptainer})
            container->mounts.push_back(shipment.batch.runner.toStdString());
    }
}

Result<> writeBatch(const Shipment& shipment, const run::Plan& plan, const ClusterAccount& account)
{
    const run::BatchFolder folder{shipment.batch.folder.toStdString()};
    std::string secrets;
    for (const run::PlacedLaunch& task : plan.tasks)
        secrets += task.launch.hasSecrets ? run::serialize(shipment.secrets) : "";
    const QString agent = mailboxOf(shipment.job) + '/' + run::mpiAgentName;
    const bool isWritten = account.makeFolders(shipment.job.clusterFolder, 0700)
                           && account.makeFolders(shipment.batch.folder, 0700)
                           && (!spansNodesWithMpi(shipment)
                               || (account.makeFolders(mailboxOf(shipment.job)) && account.remove(agent)
                                   && account.link(agent, shipment.batch.runner)))
                           && account.writeAtomically(folder.plan(), run::serialize(plan))
                           && account.writeAtomically(folder.secrets(), secrets)
                           && account.writeAtomically(folder.script(), slurm::scriptOf(shipment.batch).toStdString());
    return isWritten ? Result<>() : failureAt(account, shipment.batch.folder, errno);
}

/// The launches of its tasks, with placeholders for the nodes.
run::Plan planOf(const Shipment& shipment, const JobFiles& files, const ClusterAccount& account, const QString& code)
{
    Job job = shipment.job;
    const QList<slurm::Spread::Seat>& seats = shipment.batch.spread.seats;
    for (qsizetype i = 0; i < seats.size(); ++i) {
        job.current().tasks[i].node = fromUtf8(run::hostPlaceholder(seats[i].node));
        job.current().tasks[i].gpus = seats[i].gpus;
    }
    if (job.spec.isInContainer())
        job.spec.environment->runtime = fromKey<ContainerRuntime>(shipment.containerRuntime);

    run::Plan plan;
    const TaskOrders orders(job, files, account);
    for (qsizetype i = 0; i < seats.size(); ++i) {
        run::Launch launch = orders.orderFor(i).launch;
        launch.codeSource = code.toStdString();
        launch.prefersBaseVariables = !shipment.batch.options.setup.isEmpty();
        launch.leadsNode = std::ranges::count(plan.tasks, seats[i].node, &run::PlacedLaunch::node) == 0;
        plan.tasks.push_back({seats[i].node, launch});
    }
    if (spansNodesWithMpi(shipment))
        routeMpi(plan, shipment);
    return plan;
}

} // namespace

Result<slurm::Receipt> ship(const Shipment& shipment, const JobFiles& files, const Snapshots& snapshots,
                            const ClusterAccount& account)
{
    const run::BatchFolder folder{shipment.batch.folder.toStdString()};
    const std::optional<QList<FileContent>> earlier = readParts(account, {{folder.id()}, {folder.reply()}});
    if (!earlier)
        return account.unreachableError();
    if (const QString id = fromUtf8(earlier->first().bytes).trimmed(); !id.isEmpty())
        return slurm::Receipt{slurm::Receipt::Kind::Accepted, id};
    if (earlier->last().exists() && !shipment.startsOver)
        return slurm::parseReceipt(fromUtf8(earlier->last().bytes));

    const Result<QString> code = shipment.job.spec.snapshot.isEmpty()
                                     ? Result(QString())
                                     : sendSnapshot(account, files, snapshots, shipment.job.spec.snapshot);
    if (const Result<> written =
            code ? writeBatch(shipment, planOf(shipment, files, account, *code), account) : code.error();
        !written)
        return written.error();
    files.holdFirstCheckpoint(shipment.job, account);
    if (earlier->last().exists() && !account.remove(fromUtf8(folder.reply())))
        return failureAt(account, shipment.batch.folder, errno);

    const CommandResult result = account.execute(slurm::submitCommand(shipment.batch), std::chrono::minutes(3));
    if (!result.wasReached)
        return account.unreachableError();
    const slurm::Receipt receipt = slurm::parseReceipt(result.output);
    if (receipt.kind == slurm::Receipt::Kind::Refused)
        account.remove(fromUtf8(folder.secrets()));
    return receipt;
}

} // namespace ty::server
