#pragma once

#include "models/document/KeyTable.h"

namespace ty {

/// What a job, a compute resource or a cluster says to Slurm, beside the resources. Empty members were not given.
struct SlurmOptions {
    QString partition;
    QString account;
    QString qos;
    QString constraint;
    std::optional<int> nodes; ///< Over how many the tasks are spread.
    QString setup;            ///< Shell lines that run before the job.
    QStringList options;      ///< For sbatch, each as `--name` or `--name=value`.

    /// `other` wins, but the set-up lines and the options of both count.
    SlurmOptions overlaidWith(const SlurmOptions& other) const;
    /// "main · account vision · QOS long"
    QString brief() const;

    bool operator==(const SlurmOptions&) const = default;
};

const QList<Key<SlurmOptions>>& slurmKeys();

/// At the fields below `slurm`.
QList<FieldError> checkSlurmOptions(const SlurmOptions& options);

} // namespace ty
