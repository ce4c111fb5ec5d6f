#pragma once

#include "app/server/host/RunnerVerbs.h"
#include "app/server/library/LibraryService.h"

namespace ty::server {

/// Reaches a data source outside any job, with the same code and as the same user as a job would. Work ends with
/// its `owner`.
struct SourceProbe {
    Actor actor;
    const LibraryService& library;

    void test(const DataSource& source, const QString& project, QObject* owner,
              const std::function<void(const ConnectionTest&)>& done) const;
    /// Puts the files of a repository or a bucket into `folder`, and gives the commit if there is one.
    Call<QString> checkOut(const DataSource& source, const QString& project, const QString& folder) const;
};

} // namespace ty::server
