#pragma once

#include "app/server/api/Route.h"
#include "app/server/api/translation/Field.h"
#include "app/server/jobs/queue/Dispatcher.h"

namespace ty::server::tensorone {

/// What `infrastructure` asks for. The vendor's defaults are left to place(), since the hardware may not have them.
struct Infrastructure {
    QString gpuType;
    std::optional<int> gpuCount;
    qint64 memory = 0;
    qint64 storage = 0;

    struct Placed {
        JobSpec spec;   ///< The cluster and its options, the compute, and the deployment.
        QString notice; ///< Says what stands in for the default GPU.
    };

    static Infrastructure read(const Field& in);
    /// On the server if it has the GPUs, and else on the first cluster that does. The CPUs and the price are those of
    /// the nearest compute resource. `spreads` gives each GPU a task of its own.
    Result<Placed> place(const RouteCall& call, const QString& project, bool spreads, Dispatcher& dispatcher) const;
};

/// `a100-40gb` is an "NVIDIA A100-SXM4-40GB", and also what a cluster calls just "a100".
bool isOfType(const Gpu& gpu, const QString& type);

} // namespace ty::server::tensorone
