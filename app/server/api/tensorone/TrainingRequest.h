#pragma once

#include "app/server/api/Route.h"
#include "app/server/jobs/queue/Dispatcher.h"

#include <QJsonObject>

namespace ty::server::tensorone {

/// A job as it is sent, in our terms.
struct TrainingRequest {
    JobSpec spec;
    QJsonObject configuration; ///< As it was sent, with the defaults.
    QStringList notices;       ///< For its event history.

    static Result<TrainingRequest> read(const RouteCall& call, const QString& project, Dispatcher& dispatcher);
    /// With the fields of the request in place of those of a job file.
    Error inItsWords(const Error& error) const;
};

} // namespace ty::server::tensorone
