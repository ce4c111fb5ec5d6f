#pragma once

#include "app/server/jobs/lifecycle/JobRepository.h"
#include "app/server/library/LibraryService.h"

namespace ty::server {

/// Unseals what a job's record holds only masked.
struct JobSecrets {
    const JobStore& store;
    const JobRepository& repository;
    const LibraryService& library;
    JobFiles files;

    /// What the job's runners, and sessions in them, read first.
    Result<run::Secrets> of(const Job& job) const;
    Result<AttemptInputs> inputsOf(const Job& job) const;
};

} // namespace ty::server
