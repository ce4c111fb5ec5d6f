#pragma once

#include "models/client/api/Api.h"

namespace ty {

/// Makes a finished job of each run below a folder on this computer. `progress` hears how many of them are done.
Call<QList<ImportedRun>> importRuns(Api& api, const LocalPath& folder, const QString& project,
                                    const std::function<void(qsizetype done, qsizetype total)>& progress);

/// Such as "Imported 3 runs. 2 were there already."
QString describeImport(const QList<ImportedRun>& runs);

} // namespace ty
