#pragma once

#include "app/server/access/MemberStore.h"
#include "app/server/engines/EngineRegistry.h"
#include "app/server/jobs/lifecycle/JobController.h"
#include "app/server/storage/ClusterStore.h"

namespace ty::server {

/// Keeps the record in step with what clusters have besides Trainyard's running attempts: it lists the jobs that were
/// started without Trainyard, and has the engines release what ended or deleted jobs have left.
class ClusterJobs : public QObject {
public:
    struct Parts {
        Database& database;
        JobStore& store;
        JobRepository& repository;
        JobController& controller;
        EngineRegistry& engines;
        const LibraryService& library;
        const MemberStore& members;
        JobFiles files;
    };

    explicit ClusterJobs(const Parts& parts);

private:
    void attach(Engine* engine);
    void releaseAttempt(const Job& job);
    void release(const ClusterRemoval& removal);
    void adopt(const Engine& engine, const QList<DiscoveredJob>& jobs);
    std::optional<Member> memberAt(const Engine& engine) const;
    void forgetRemovedClusters();

    Parts m_parts;
    ClusterStore m_store;
};

} // namespace ty::server
