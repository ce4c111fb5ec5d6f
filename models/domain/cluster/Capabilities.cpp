#include "models/domain/cluster/Capabilities.h"

namespace ty {

const Capabilities& capabilitiesOf(EngineKind engine)
{
    static const std::array<Capabilities, enumKeys(EngineKind{}).size()> table{{
        {.title = "Trainyard", .placesJobs = true},
        {.title = "Slurm", .isRemote = true, .ownsQueue = true, .hasPartitions = true, .hasSharedDisk = true},
        {.title = "Kubernetes", .isRemote = true, .usesVolumes = true, .needsContainer = true},
    }};
    return table.at(static_cast<size_t>(engine));
}

} // namespace ty
