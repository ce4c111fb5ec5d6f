#include "app/common/protocol/RunFolder.h"

#include "app/common/protocol/CheckpointSearch.h"
#include "app/common/protocol/Cluster.h"
#include "app/common/protocol/Pod.h"
#include "app/common/protocol/Snapshot.h"
#include "app/common/system/Text.h"

#include <nlohmann/json.hpp>

#include <chrono>
#include <fcntl.h>
#include <unistd.h>

namespace ty::sys {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(ProcessId, pid, startTime, bootId)
}

namespace ty::run {

NLOHMANN_JSON_SERIALIZE_ENUM(EventType, {{EventType::Unknown, "unknown"},
                                         {EventType::Started, "started"},
                                         {EventType::StartFailed, "startFailed"},
                                         {EventType::TimeLimit, "timeLimit"},
                                         {EventType::OutputBlocked, "outputBlocked"},
                                         {EventType::OutputResumed, "outputResumed"},
                                         {EventType::Notice, "notice"},
                                         {EventType::Warning, "warning"},
                                         {EventType::Exporting, "exporting"},
                                         {EventType::ExportFailed, "exportFailed"},
                                         {EventType::CostLimit, "costLimit"},
                                         {EventType::BackgroundFailed, "backgroundFailed"}})
NLOHMANN_JSON_SERIALIZE_ENUM(EndCause, {{EndCause::Itself, "itself"},
                                        {EndCause::StopRequest, "stopRequest"},
                                        {EndCause::TimeLimit, "timeLimit"},
                                        {EndCause::RunnerSignalled, "runnerSignalled"},
                                        {EndCause::CostLimit, "costLimit"},
                                        {EndCause::PeerFailed, "peerFailed"},
                                        {EndCause::WorkDone, "workDone"},
                                        {EndCause::Idle, "idle"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Duty,
                             {{Duty::Works, "works"}, {Duty::Serves, "serves"}, {Duty::WorksOrIdles, "worksOrIdles"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Member, name, duty)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Checkpoints, folder, keep, from, alsoAt)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(FoundCheckpoint, path, files, bytes, modifiedNs, changedMs, isComplete)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(FoundCheckpoints, all)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Verdict, cause, restarts)

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Source, name, kind, location, fileName, checksum, unpacks, goesByName,
                                                unpackLimit, ref, endpoint, region, credential, link, mountAt)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Export, name, from, as, to, everyMs)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Container, image, runtime, pullPolicy, credential, milliCpus,
                                                memoryBytes, sharedMemoryBytes, mounts, keepsImageFolder, devices)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Login, type, username, secret, basic)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Secrets, variables, arguments, logins, masks, shellVariables, scripts,
                                                files, urls)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Packages, folder, recipe, text, pip)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Progress, message, fraction)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(
    Launch, version, id, script, arguments, workdir, codeSource, foldersToMake, environmentKind, environmentPath,
    baseVariables, variables, gpus, nvidiaSmi, stopGraceMs, timeLimitMs, marker, useCgroup, runtimeFolder, hasSecrets,
    isInPlace, storageBytes, sources, exports, container, cacheFolder, tools, toolVariables, ownFolders, sharedFolders,
    job, attempt, task, team, leads, restartsLeft, costLimitMs, checkpoints, files, node, leadsNode, apptainer, isInPod,
    isApart, restore, codeTarget, codeOrigin, prefersBaseVariables, umask, resume, packages, filesFrom, idleTimeoutMs)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(PodPlan, version, folder, launch, hosts, isOnVolume)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(PlacedLaunch, node, launch)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Plan, version, tasks)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Gateway, ssh, host, socket, variables, mayDial)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Claim, version, runner, cgroup, canPause, node, gpus)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Event, timeMs, type, pid, error, message, stage)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(TaskResult, timeMs, cause, exitCode, signal, outOfMemory, exitedAtMs,
                                                ranMs, heldMs, teamCause, restarts, wasKilled)

std::string LineCount::take(std::string_view written)
{
    std::string entries;
    while (!written.empty()) {
        const std::string_view part = written.substr(0, indexBlockBytes - bytes % indexBlockBytes);
        for (size_t at = part.find('\n'); at != std::string_view::npos; at = part.find('\n', at + 1))
            ++lines;
        bytes += std::ssize(part);
        written.remove_prefix(part.size());
        if (bytes % indexBlockBytes == 0)
            entries.append(reinterpret_cast<const char*>(&lines), sizeof lines);
    }
    return entries;
}

std::string Launch::secretFolder() const
{
    return fs::path(ownFolder()).replace_filename(secretFilesName);
}

std::vector<std::string> dataBesideProject(const Launch& launch)
{
    std::vector<std::string> folders;
    // The job's own `data` has the links to its downloads.
    const bool downloads =
        std::ranges::any_of(launch.sources, [](const Source& source) { return !source.link.empty(); });
    if (launch.codeOrigin.empty() || launch.isInPod)
        return folders;
    for (const std::string name : {"data", "dataset", "datasets"}) {
        const std::string folder = launch.codeOrigin.substr(0, launch.codeOrigin.rfind('/') + 1) + name;
        if (sys::exists(folder) && !sys::exists(folder + "/trainyard.db") && !(downloads && name == "data"))
            folders.push_back(folder);
    }
    return folders;
}

bool isArchiveName(const std::string& name)
{
    const std::string lower = sys::lowerCase(name);
    return std::ranges::any_of(
        std::array{".zip", ".tar", ".tgz", ".tbz", ".tbz2", ".txz", ".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst"},
        [&lower](const char* ending) { return lower.ends_with(ending); });
}

template <class T>
std::string serialize(const T& value)
{
    return nlohmann::json(value).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

template <class T>
std::optional<T> parse(std::string_view text)
{
    try {
        return nlohmann::json::parse(text).get<T>();
    } catch (const nlohmann::json::exception&) {
        return std::nullopt;
    }
}

template std::string serialize(const Launch&);
template std::string serialize(const Secrets&);
template std::string serialize(const Progress&);
template std::string serialize(const Claim&);
template std::string serialize(const Event&);
template std::string serialize(const TaskResult&);
template std::string serialize(const Verdict&);
template std::string serialize(const Gateway&);
template std::string serialize(const Plan&);
template std::string serialize(const PodPlan&);
template std::string serialize(const Fetched&);
template std::string serialize(const FoundCheckpoints&);
template std::optional<FoundCheckpoints> parse(std::string_view);
template std::optional<Launch> parse(std::string_view);
template std::optional<Secrets> parse(std::string_view);
template std::optional<Progress> parse(std::string_view);
template std::optional<Claim> parse(std::string_view);
template std::optional<Event> parse(std::string_view);
template std::optional<TaskResult> parse(std::string_view);
template std::optional<Verdict> parse(std::string_view);
template std::optional<Gateway> parse(std::string_view);
template std::optional<Plan> parse(std::string_view);
template std::optional<PodPlan> parse(std::string_view);
template std::optional<Fetched> parse(std::string_view);

std::int64_t wallClockMs()
{
    using namespace std::chrono;
    return duration_cast<milliseconds>(system_clock::now().time_since_epoch()).count();
}

Launch readLaunch(const RunFolder& folder)
{
    const std::optional<Launch> launch = read<Launch>(folder.launch());
    if (!launch)
        throw std::runtime_error("There is no readable launch in “" + folder.path + "”.");
    if (launch->version > formatVersion)
        throw std::runtime_error("The launch is from a newer Trainyard than this runner.");
    return *launch;
}

Secrets readSecrets(int fd)
{
    std::string line;
    for (char byte = 0; ::read(fd, &byte, 1) == 1 && byte != '\n';)
        line += byte;
    const std::optional<Secrets> secrets = parse<Secrets>(line);
    if (!secrets)
        throw std::runtime_error("The job's secrets did not arrive.");
    return *secrets;
}

void appendEvent(const RunFolder& folder, Event event)
{
    event.timeMs = wallClockMs();
    const sys::File file = sys::File::open(folder.events(), O_WRONLY | O_CREAT | O_APPEND);
    sys::writeAll(file.fd(), serialize(event));
}

} // namespace ty::run
