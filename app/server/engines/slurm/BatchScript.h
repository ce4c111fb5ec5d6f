#pragma once

#include "app/server/engines/slurm/NodeLayout.h"
#include "models/domain/job/Job.h"

namespace ty::server::slurm {

struct Batch {
    QString name;
    QString tag;
    QString folder; ///< A run::BatchFolder.
    QString runner;
    NodeLayout layout;
    SlurmOptions options;
    std::optional<Duration> timeLimit;
    Duration delay{0}; ///< Of a retry.
};

/// The script prints this line first, so what comes before it is the login shell's noise.
inline constexpr QLatin1String scriptStartMark("Trainyard's batch script starts.");

/// The comment by which a submission is known among Slurm's jobs.
QString tagOf(const Job& job);
bool isTag(const QString& comment);

/// The partition, the account, the QOS, the constraint and the free options, for sbatch.
QStringList argumentsOf(const SlurmOptions& options);

/// Only the set-up lines are shell. Every other value is quoted for whoever reads it, sbatch or bash.
QString scriptOf(const Batch& batch);

/// Set-up lines that have a secret are not in the script, which Slurm stores and shows. They are the start of the
/// batch's secrets file instead. Empty for other set-up lines.
std::string secretSetupOf(const Batch& batch);

/// Calls sbatch for the script in the folder, unless that has been done, and prints what parseReceipt() reads.
QStringList submitCommand(const Batch& batch);

} // namespace ty::server::slurm
