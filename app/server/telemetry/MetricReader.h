#pragma once

#include "app/server/host/Account.h"
#include "models/domain/job/Job.h"
#include "models/domain/telemetry/Telemetry.h"

namespace ty::server {

struct SampledTask {
    TaskFolder folder;
    QString name;
    QList<int> gpus;
    Resources reserved;
};

struct MetricQuery {
    Time from;
    Time to;
    /// With more samples than this, each stretch of time keeps only its lowest and highest, so that no spike is lost.
    /// 0 keeps all.
    qint64 points = 0;
};

/// `tasks` are in the order of their attempts. One series runs through all attempts, with gaps between them.
Metrics readMetrics(const QList<SampledTask>& tasks, const MetricQuery& query);

} // namespace ty::server
