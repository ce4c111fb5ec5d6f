#pragma once

#include "app/server/engines/EngineRegistry.h"
#include "app/server/host/Account.h"
#include "app/server/jobs/files/Snapshots.h"
#include "app/server/jobs/queue/QueuePolicyStore.h"
#include "app/server/jobs/submit/Switches.h"
#include "app/server/library/LibraryService.h"

namespace ty::server {

struct AdmissionParts {
    const LibraryService& library;
    const JobStore& store;
    const Snapshots& snapshots;
    const Accounts& accounts;
    const QueuePolicyStore& rules;
    EngineRegistry& engines;
};

/// Decides whether a member's job can run, before anything is stored.
struct Admission : AdmissionParts {
    Admission(const AdmissionParts& parts, const Member& who)
        : AdmissionParts(parts), member(who), account(accounts.named(who.account)), seen(library.seenBy(who))
    {
    }

    Member member;
    const Account& account;
    Library seen;
    /// By the parameters that were looked for, since all jobs of a sweep have the same scripts.
    mutable QHash<QStringList, Switches> knownSwitches;

    /// Whether the member may submit to this project at all.
    Result<> checkRight(const QString& project) const;

    /// Resolves the spec, or names every field that has an error.
    Result<JobSpec> admit(const JobSpec& submitted, const Machine& machine) const;

    /// What a resolved spec needs of the disk and the machine, and lacks now. Engine::checkPaths() covers a cluster.
    QList<FieldError> checkNeeds(const JobSpec& spec, const Machine& machine) const;
    /// The part of that which is about the code and its folder.
    QList<FieldError> checkCode(const JobSpec& spec) const;
    std::optional<QString> recipeError(const JobSpec& spec) const;
    std::optional<QString> gateError(const JobSpec& spec, const Engine& engine) const;
    /// The folder in which the server can read the spec's code, if there is one yet.
    QString readableCodeOf(const JobSpec& spec) const;
    /// Adds the server's proxies and certificates, which a job from the console has no shell to take from.
    JobSpec withNetworkSettings(JobSpec spec) const;
    /// Fills the masks of a copy in from the member's own job, the library's items and the submitting shell.
    JobSpec withSecretsFilledIn(JobSpec spec) const;
};

/// Why a job's code cannot be taken from this folder of a data source.
std::optional<QString> dataCodeError(const Account& account, const DataSource& source);

QList<FieldError> checkCurvePatterns(const QStringList& patterns);

/// The jobs that a submission makes: one, or those of its sweep.
struct Admitted {
    QList<JobSpec> jobs;
    QString sweepName; ///< Empty for a single job.
};

Result<Admitted> admitAll(const Admission& admission, const JobSpec& submitted, const Machine& machine);

} // namespace ty::server
