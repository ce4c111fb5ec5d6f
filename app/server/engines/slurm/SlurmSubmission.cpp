#include "app/server/engines/slurm/SlurmSubmission.h"

#include "app/common/protocol/Snapshot.h"
#include "app/server/engines/launch/TaskOrders.h"
#include "app/server/engines/remote/Mirror.h"
#include "app/server/host/ContentDigest.h"
#include "models/core/Refusals.h"
#include "models/core/Text.h"
#include "models/domain/job/Estimate.h"
#include "models/snapshot/CodeArchive.h"

#include <QCryptographicHash>
#include <QFile>
#include <QScopeGuard>

namespace ty::server {
namespace {

/// Why a path on the cluster could not be written, from an errno.
Error failureAt(const ClusterAccount& account, const QString& path, int error)
{
    if (error == Account::unreachable)
        return account.unreachableError();
    return {ErrorCode::Storage, Tr::tr("%1 could not be written on %2: %3.")
                                    .arg(path, account.cluster(), fromUtf8(std::generic_category().message(error)))};
}

/// The folder is renamed into place last, so one that exists is complete.
constexpr const char* unpackSnapshot = R"(if [ ! -d "$1" ]; then
draft=$(mktemp -d "$1.XXXXXX") && tar -xmpf "$2" -C "$draft" --no-same-owner && "$3" complete "$draft" && mv -T "$draft" "$1"
rm -rf "$draft"; fi
rm -f "$2"; [ -d "$1" ])";

/// Goes on where an earlier try was cut off.
Result<> sendArchive(const ClusterAccount& account, const QString& file, const QString& to)
{
    const sys::File source = sys::File::openRegular(file.toStdString());
    QCryptographicHash hash(QCryptographicHash::Sha256);
    for (qint64 at = 0; at < source.size(); at += MiB)
        hash.addData(source.readAt(at, MiB));
    const qint64 identity = hash.result().toHex().left(8).toLongLong(nullptr, 16) * 100;
    for (qint64 offset = 0;;) {
        const run::Reply reply =
            account.storePiece(to, offset, source.readAt(offset, 2 * MiB), source.size(), identity, 0600);
        if (reply.error != 0) // A sender that was cut off may still hold the file.
            return failureAt(account, to, reply.error == EWOULDBLOCK ? Account::unreachable : reply.error);
        if (reply.number(1) == 1)
            return {};
        offset = reply.number(0);
    }
}

/// A snapshot of store format 9 has no digests yet.
Result<run::Manifest> manifestWithContents(const fs::path& snapshot)
{
    try {
        run::Manifest manifest = run::manifestOf(snapshot);
        for (run::SnapshotEntry& entry : manifest) {
            if (entry.size > 0 && !entry.hasObject())
                entry.content = contentOf(snapshot / entry.path);
        }
        return manifest;
    } catch (const fs::filesystem_error& error) {
        return codeError(error);
    }
}

/// The folders, and the files that the cluster lacks. Nothing if it does not answer.
std::optional<std::vector<CodeEntry>> entriesToSend(const ClusterAccount& account, const run::Manifest& manifest,
                                                    const fs::path& snapshot)
{
    const std::string objects = account.storage().snapshots().toStdString() + '/' + run::objectsName + '/';
    QList<FilePart> questions;
    for (const run::SnapshotEntry& entry : manifest) {
        if (entry.hasObject())
            questions << FilePart{objects + entry.objectName(), 0, 0};
    }
    const std::optional<QList<FileContent>> answers = readParts(account, questions);
    if (!answers)
        return std::nullopt;

    std::vector<CodeEntry> entries;
    for (qsizetype next = 0; const run::SnapshotEntry& entry : manifest) {
        const bool isThere = entry.hasObject() && answers->at(next++).size == entry.size;
        if (entry.kind == run::SnapshotEntry::Kind::Folder)
            entries.push_back({CodeEntry::Kind::Folder, entry.path});
        else if (entry.kind == run::SnapshotEntry::Kind::File && !isThere)
            entries.push_back({CodeEntry::Kind::File, entry.path, snapshot / entry.path, 0600, entry.size});
    }
    return entries;
}

/// Gives the snapshot's folder on the cluster. Only the files that the cluster has no object for are sent.
Result<QString> sendSnapshot(const ClusterAccount& account, const JobFiles& files, const QString& id)
{
    const fs::path snapshot = files.snapshot(id).toStdString();
    const run::Manifest manifest = TRY(!sys::exists(snapshot) ? codeError(Tr::tr("The copy of its code is gone."))
                                                              : manifestWithContents(snapshot));
    // By what is in it, so that unchanged code is there once however often it is submitted.
    const std::string manifestText = run::serializeManifest(manifest);
    const QByteArray digest = QCryptographicHash::hash(manifestText, QCryptographicHash::Sha256).toHex().left(32);
    const QString folder = account.storage().snapshots() + "/code-" + digest;
    if (account.inspect(folder).kind == PathInfo::Kind::Folder) {
        account.stamp(folder, now(), 0700); // Keeps it from being pruned.
        return folder;
    }

    std::optional<std::vector<CodeEntry>> entries = entriesToSend(account, manifest, snapshot);
    if (!entries)
        return account.unreachableError();
    const QString archive = files.data.newScratchPath();
    const std::string manifestFile = archive.toStdString() + ".manifest";
    const auto cleanUp = qScopeGuard([&] {
        QFile::remove(archive);
        QFile::remove(fromUtf8(manifestFile));
    });
    if (!sys::writeAtomically(manifestFile, manifestText))
        return Error{ErrorCode::Storage, notWritten(files.data.scratch(), fromUtf8(sys::lastErrorText()))};
    entries->push_back({CodeEntry::Kind::File, run::manifestName, manifestFile, 0600, std::ssize(manifestText)});
    TRY(packCode(*entries, archive));
    TRY(sendArchive(account, archive, folder + ".tar"));

    const CommandResult result = account.execute(
        {"sh", "-c", unpackSnapshot, "sh", folder, folder + ".tar", account.runner()}, std::chrono::minutes(30));
    if (!result.wasReached)
        return account.unreachableError();
    if (!result.isSuccess())
        return Error{ErrorCode::Storage, Tr::tr("The code could not be unpacked on %1: %2")
                                             .arg(account.cluster(), slurm::complaintIn(result.errors))};
    return folder;
}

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

    QString code;
    if (!submission.job.spec.snapshot.isEmpty())
        code = TRY(sendSnapshot(account, files, submission.job.spec.snapshot));
    TRY(writeBatch(submission, planOf(submission, files, account, code), account));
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
                        .tag = slurm::tagOf(job),
                        .folder = batchFolderOf(job),
                        .runner = connection.account()->runner(),
                        .layout = layout,
                        .options = spec.slurmOptions(),
                        .timeLimit = Allowance::of(job).running,
                        .delay = job.current().restsUntil().value_or(Time()) - now()};
}

} // namespace ty::server
