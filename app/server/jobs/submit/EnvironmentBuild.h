#pragma once

#include "app/server/jobs/submit/SubmitService.h"
#include "app/server/storage/NoteStore.h"

namespace ty::server {

/// An environment keeps the location that it has until its build has completed. Its first one is set at once, and a
/// mark beside the folder keeps other jobs from using it too early.
struct EnvironmentBuilds {
    JobRepository& repository;
    SubmitService& submits;
    EngineRegistry& engines;
    LibraryService& library;
    const MemberStore& members;
    NoteStore& notes;

    struct Request {
        ItemKey environment;
        QString project; ///< Of the job.
        QString cluster;
        QByteArray recipe;
    };

    /// Gives the job that builds it.
    Async<Result<Job>> start(Owner owner, Member member, Request request) const;
    /// Gives an environment its new folder, if this is its latest build and has completed.
    void adopt(const Job& job) const;
};

} // namespace ty::server
