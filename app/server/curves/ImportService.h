#pragma once

#include "app/server/curves/CurveService.h"
#include "models/domain/access/Member.h"
#include "models/domain/job/JobResults.h"

namespace ty::server {

struct RunImport {
    QString project;
    QString name;
    QString origin; ///< The same whenever this run is imported.
    QString place;  ///< For the description.
    QString storeFile;
};

/// Turns the store of a run that Trainyard did not start into a finished job.
class ImportService {
public:
    ImportService(JobStore& store, JobRepository& repository, CurveService& curves, JobFiles files)
        : m_store(store), m_repository(repository), m_curves(curves), m_files(std::move(files))
    {
    }

    /// A run that was imported before only gets what it has gained since. One in the trash stays as it is.
    Async<Result<ImportedRun>> import(Owner owner, Member member, RunImport run);

private:
    JobStore& m_store;
    JobRepository& m_repository;
    CurveService& m_curves;
    JobFiles m_files;
};

} // namespace ty::server
