#pragma once

#include "app/server/jobs/files/FileUsers.h"
#include "app/server/jobs/lifecycle/JobController.h"
#include "app/server/library/LibraryService.h"

namespace ty::server {

/// Keeps deleted jobs for a week, with their folders and snapshots, and then purges them. The caller runs the queue.
class JobTrash : public QObject {
    Q_OBJECT
public:
    /// The names under which sweeps have come back, by their ids. One restore of many jobs shares it.
    using SweepNames = QHash<QString, QString>;

    static Duration keptFor();

    JobTrash(const JobStore& store, JobRepository& repository, JobController& controller,
             const LibraryService& library);

    std::shared_ptr<FileUsers> fileUsers() const
    {
        return std::make_shared<FileUsers>(m_repository, m_library.library());
    }

    Result<Job> put(Job job, const QString& member, const FileUsers& users);
    /// The job gets another name if its own has been taken since.
    Result<Job> restore(Job job, const QString& member, SweepNames& sweepNames);
    /// Also takes a job that is not in the trash.
    Result<Job> purge(const Job& job, const FileUsers& users);

signals:
    /// Comes before the commit.
    void expiring(const ty::Job& job);

private:
    Async<> purgeExpired();
    QString sweepNameFor(const Job& job) const;

    const JobStore& m_store;
    JobRepository& m_repository;
    JobController& m_controller;
    const LibraryService& m_library;
};

} // namespace ty::server
