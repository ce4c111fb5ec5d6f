#pragma once

#include <QString>

#include <array>

namespace ty {

enum class EngineKind { Local, Slurm, Kubernetes };

constexpr auto enumKeys(EngineKind)
{
    return std::array{"local", "slurm", "kubernetes"};
}

/// What an engine can do. The server, the console and trainctl ask these, and never for the engine's name.
struct Capabilities {
    QString title;           ///< For messages, such as "Slurm".
    bool isRemote = false;   ///< Its jobs and their files are on other machines, which may be out of reach.
    bool placesJobs = false; ///< Trainyard's scheduler hands out its GPUs, and so can preempt jobs and foresee starts.
    bool ownsQueue = false;  ///< The cluster keeps the order and the limits of its jobs. Otherwise Trainyard does.
    bool hasPartitions = false;
    bool hasSharedDisk = false; ///< All its nodes see the account's files, so environments and data can lie there.
    bool usesVolumes = false;   ///< Its jobs see only volumes, and get copies of any other folder.
    bool needsContainer = false;
};

const Capabilities& capabilitiesOf(EngineKind engine);

} // namespace ty
