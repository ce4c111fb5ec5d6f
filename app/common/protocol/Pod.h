#pragma once

#include "app/common/protocol/Launch.h"

// What the server and the runners in a Kubernetes pod agree on. docs/architecture.md describes it.
namespace ty::run {

/// All that a pod needs to run its task. It arrives last, after the code and the data.
struct PodPlan {
    int version = formatVersion;
    std::string folder; ///< The task's run folder.
    Launch launch;
    std::vector<std::string> hosts; ///< Of the members of `launch.team`.
    bool isOnVolume = false;        ///< The job's folders outlive the pod, and all of its pods share them.
};

/// How much of each file that only grows the server has, by path.
using Fetched = std::map<std::string, std::int64_t>;

/// The files in the folder that a pod's containers share.
namespace pod {

// Written by the server.
constexpr const char* runner = "/trainyard/runner";
constexpr const char* plan = "/trainyard/plan.json";
constexpr const char* lentTool = "/trainyard/tools/lent-tool";
/// Its time is the server's last sign of life.
constexpr const char* fetched = "/trainyard/fetched.json";
constexpr const char* collected = "/trainyard/collected";

// Written in the pod.
constexpr const char* go = "/trainyard/go";
constexpr const char* abandoned = "/trainyard/abandoned";
/// Locked for as long as the task's container lives.
constexpr const char* life = "/trainyard/life";
constexpr const char* mailbox = "/trainyard/mpi";

// From the job's Secret.
constexpr const char* secretsFolder = "/trainyard-secrets";
constexpr const char* secrets = "/trainyard-secrets/task";
constexpr const char* teamKey = "/trainyard-secrets/team";

/// On which the first task's sidecar listens for the others.
constexpr int teamPort = 19'777;
/// The exit code of a pod that has waited in vain for the server.
constexpr int gaveUp = 75;

/// Starts the line in the sidecar's output that has what the server has not fetched. The rest of the line is Base64 of
/// a 32-bit big-endian size and zlib data. In that, each file is a frame "OFFSET TIME PATH" and a frame with its bytes.
constexpr std::string_view finalDumpMark = "trainyard-farewell ";
/// The most that the server fetches of a file before it notes so.
constexpr std::int64_t longestFetch = 2 << 20;

} // namespace pod
} // namespace ty::run
