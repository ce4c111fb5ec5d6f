#pragma once

#include "models/domain/cluster/Cluster.h"

// The questions that are put to Slurm, and the reading of its answers. Only what every release since 22.05 has is used,
// and nothing that needs the accounting database unless its name says so.

namespace ty::server::slurm {

struct Record {
    QString id; ///< As scancel takes it: "12", "5_3", or "5_[1-3]" for the part of an array that still waits.
    QString state;
    QString reason;
    QString name;
    QString user;
    QString partition;
    QString comment;
    QString nodes;
    QString script;
    QString workFolder;
    QString output; ///< With the patterns in its name filled in.
    QString errors;
    Time submittedAt;
    std::optional<Time> startAt; ///< Of a pending job, an estimate.
    std::optional<Time> endAt;
    qint64 priority = 0;
    qint64 nice = 0;
    Resources resources;
    QString gpuType;
    std::optional<Duration> timeLimit;
    int exitCode = 0;
    int signal = 0;
    bool isBatch = false;

    bool isPending() const;
    bool isSuspended() const { return state == "SUSPENDED" || state == "STOPPED"; }
    bool isOver() const;

    bool operator==(const Record&) const = default;
};

/// Ends each field of a listing. It cannot be guessed, since any user of the cluster can choose a job's name.
const QString& separator();

/// The account's own jobs, with those that have ended but are still remembered.
QStringList ownJobsCommand();
/// Everybody's pending and running jobs.
QStringList allJobsCommand();
QList<Record> parseJobs(const QString& listing);
/// The pending ones, in the order in which Slurm considers them.
QList<Record> lineOf(QList<Record> jobs);

QStringList accountingCommand(const QString& id);
/// Only the state, the exit and the end. Nothing unless the job is over.
std::optional<Record> parseAccounting(const QString& listing);

struct Inventory {
    QList<Partition> partitions;
    QList<ClusterNode> nodes;
};
QStringList nodesCommand();
Inventory parseNodes(const QString& listing);

/// `n[01-03,7],gpu1` as five names.
QStringList expandHosts(const QString& list, qsizetype most = 100'000);

/// What became of a call of sbatch.
struct Receipt {
    enum class Kind {
        Accepted,
        Refused,
        Full,     ///< The account has as many jobs as it may have.
        Unsure,   ///< The controller may or may not have the job.
        UnderWay, ///< sbatch has not ended, or was killed.
    };
    Kind kind = Kind::UnderWay;
    QString id;
    QString message;
};
/// From all that sbatch has printed, and a last line "exit CODE".
Receipt parseReceipt(const QString& reply);

/// The error lines of one of Slurm's commands as a sentence, without the program's name.
QString complaintIn(const QString& errors);

} // namespace ty::server::slurm
