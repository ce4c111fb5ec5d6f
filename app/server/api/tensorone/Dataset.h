#pragma once

#include "app/server/api/Route.h"
#include "app/server/api/translation/Field.h"

// A dataset is a data source, with a note of its split.
namespace ty::server::tensorone {

struct Dataset {
    DataSource source;
    std::optional<double> validationShare; ///< Unset if neither the job nor the dataset gives one.
};

/// Of `datasetConfig`. An unknown id is an error, and whatever else is wrong is noted at its field.
Result<Dataset> readDataset(const Field& in, const RouteCall& call, const QString& project);

} // namespace ty::server::tensorone
