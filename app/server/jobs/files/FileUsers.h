#pragma once

#include "app/server/jobs/lifecycle/JobRepository.h"
#include "models/domain/library/Library.h"

namespace ty::server {

/// The unfinished jobs and the library items that name a path in a job's folder. They are read once, so that deleting
/// many jobs takes linear time. Jobs that come later are added.
class FileUsers : public QObject {
public:
    FileUsers(const JobRepository& repository, const Library& library);

    /// Why the job's files must stay.
    std::optional<QString> whyNeeded(const Job& job) const;

private:
    void note(const Job& job);

    const JobRepository& m_repository;
    QMultiHash<QString, QString> m_jobs; ///< By the id of the job whose files they use.
    QMultiHash<QString, LibraryItem> m_items;
};

} // namespace ty::server
