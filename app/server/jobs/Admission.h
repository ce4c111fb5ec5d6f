#pragma once

#include "app/server/host/Account.h"
#include "app/server/jobs/RuleBook.h"
#include "app/server/jobs/Snapshots.h"
#include "app/server/library/LibraryService.h"

namespace ty::server {

/// Decides whether a job can run, before anything is stored.
struct Admission {
    const LibraryService& library;
    const JobStore& store;
    const Snapshots& snapshots;
    const Account& account;
    const RuleBook& rules;

    /// Resolves the spec, or names every field at fault. `folder` is where a job with neither code nor workdir runs.
    Result<JobSpec> admit(const JobSpec& submitted, const QString& folder, const Machine& machine) const;

    /// What a resolved spec needs of the disk and the machine, and lacks now.
    QList<FieldError> checkNeeds(const JobSpec& spec, const Machine& machine) const;
    /// The part of that which is about the code and its folder.
    QList<FieldError> checkCode(const JobSpec& spec) const;
};

QList<FieldError> checkCurvePatterns(const QStringList& patterns);

/// The jobs that a submission makes: one, or those of its sweep.
struct Admitted {
    QList<JobSpec> jobs;
    QString sweepName; ///< Empty for a single job.
};

Result<Admitted> admitAll(const Admission& admission, const JobSpec& submitted, const QString& folder,
                          const Machine& machine);

} // namespace ty::server
