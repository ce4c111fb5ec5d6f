#pragma once

#include "app/server/api/Route.h"
#include "app/server/jobs/queue/Dispatcher.h"

#include <QJsonObject>

namespace ty::server::modelarts {

/// A job as it is sent, in our terms.
struct JobRequest {
    JobSpec spec;
    QJsonObject note;

    static Result<JobRequest> read(const RouteCall& call, Dispatcher& dispatcher, EngineRegistry& engines);
};

/// With the fields of the request in place of those of a job file.
Error inRequestsWords(const Error& error);

/// The output that `log_export_path` becomes. No output of the request can have this name.
inline constexpr QLatin1String logOutput("task logs");

} // namespace ty::server::modelarts
