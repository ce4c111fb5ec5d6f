#include "app/runner/container/RunCommand.h"

#include "app/common/protocol/Snapshot.h"
#include "app/runner/transfer/Provision.h"

#include <iomanip>
#include <sstream>
#include <sys/resource.h>
#include <unistd.h>

namespace ty::runner {
namespace {

/// Both runtimes read the fields of `--mount` and `--gpus` as CSV.
std::string csvField(const std::string& text)
{
    return (std::ostringstream() << std::quoted(text, '"', '"')).str();
}

std::vector<std::string> resourceOptions(const run::Launch& launch, const RuntimeDetails& details)
{
    const run::Container& container = launch.container;
    // The runtimes' own 64 MiB is too little for PyTorch's data loaders.
    const std::int64_t usualShared = container.memoryBytes > 0 ? container.memoryBytes / 2 : std::int64_t{2} << 30;
    std::vector<std::string> options{
        "--shm-size=" + std::to_string(container.sharedMemoryBytes > 0 ? container.sharedMemoryBytes : usualShared)};
    if (details.limitsCpus && container.milliCpus > 0)
        options.insert(options.end(),
                       {"--cpu-period=100000",
                        "--cpu-quota=" + std::to_string(std::max<std::int64_t>(container.milliCpus, 10) * 100)});
    if (const std::string bytes = std::to_string(container.memoryBytes);
        details.limitsMemory && container.memoryBytes > 0)
        options.insert(options.end(), {"--memory=" + bytes, "--memory-swap=" + bytes});

    if (container.runtime == "podman" && !details.isRootless) {
        // It would ask for more than it has, which fails where root cannot raise a limit. It has lowered its own
        // limit of processes to pid_max by then.
        rlimit files = {};
        rlimit processes = {};
        ::getrlimit(RLIMIT_NOFILE, &files);
        ::getrlimit(RLIMIT_NPROC, &processes);
        const rlim_t pids = std::stoull(sys::readSmallFile("/proc/sys/kernel/pid_max").value_or("32768"));
        options.push_back("--ulimit=nofile=" + std::to_string(files.rlim_max));
        options.push_back("--ulimit=nproc=" + std::to_string(std::min(processes.rlim_max, pids)));
    }

    std::string devices;
    for (size_t i = 0; i < launch.gpus.size(); ++i) {
        const std::string device = i < container.devices.size() ? container.devices[i] : std::to_string(launch.gpus[i]);
        devices += (devices.empty() ? "" : ",") + device;
        if (container.runtime == "podman")
            options.push_back("--device=nvidia.com/gpu=" + device);
    }
    if (devices.empty()) // CUDA images ask for every GPU through this variable.
        options.emplace_back("--env=NVIDIA_VISIBLE_DEVICES=void");
    else if (container.runtime == "docker")
        options.push_back("--gpus=" + csvField("device=" + devices));
    return options;
}

/// The data that the job's copy links to. An environment of the host is of no use in a container.
std::vector<std::string> linkedFromProject(const run::Launch& launch)
{
    std::vector<std::string> paths;
    if (launch.codeOrigin.empty())
        return paths;
    for (const run::SnapshotEntry& entry : run::manifestOf(launch.codeSource)) {
        if (entry.linksToProject(launch.codeOrigin) && ::access(entry.content.c_str(), R_OK) == 0
            && !sys::exists(entry.content + "/bin/python"))
            paths.push_back(entry.content);
    }
    return paths;
}

} // namespace

RuntimeDetails RuntimeDetails::of(const run::Launch& launch)
{
    const bool isDocker = launch.container.runtime == "docker";
    const ToolResult result = runTool(
        launch,
        {{launch.container.runtime, "info", "--format",
          isDocker
              ? "{{.SecurityOptions}} {{if .CPUCfsQuota}}cpu{{end}} {{if .MemoryLimit}}memory{{end}} {{.ServerErrors}}"
              : "{{if .Host.Security.Rootless}}rootless{{end}} {{range .Host.CgroupControllers}}{{.}} {{end}}"}});
    if (!result)
        throw std::runtime_error(launch.container.runtime + " does not work here: " + result.complaint());
    const auto has = [&result](const char* word) { return result.output.find(word) != std::string::npos; };
    return {has("rootless"), has(" cpu "), has(" memory ")};
}

std::string containerName(const run::Launch& launch)
{
    return "trainyard-" + launch.id;
}

std::vector<std::string> mountOptions(const run::Launch& launch, const run::RunFolder& folder,
                                      const std::string& runnerProgram)
{
    std::map<std::string, std::string> byTarget;
    const auto mount = [&byTarget](const std::string& source, const std::string& target, bool isReadOnly = false) {
        byTarget[target] = "--mount=type=bind," + csvField("source=" + source) + ',' + csvField("target=" + target)
                           + (isReadOnly ? ",readonly" : "");
    };
    mount(runnerProgram, containedRunner, true);
    for (const std::vector<std::string>& paths : {{folder.path, launch.ownFolder()},
                                                  linkedFromProject(launch),
                                                  launch.foldersToMake,
                                                  launch.container.mounts,
                                                  launch.apptainer.mounts}) {
        for (const std::string& path : paths)
            mount(path, path);
    }
    if (!launch.codeSource.empty() && sys::exists(launch.secretFolder()))
        mount(launch.secretFolder(), launch.secretFolder());
    for (const fs::path data : run::dataBesideProject(launch))
        mount(data, fs::path(launch.ownFolder()).replace_filename(data.filename()), true);
    for (const run::Source& source : launch.sources) {
        const bool isCached = source.kind != "path";
        for (const std::string& target : {realPlaceOf(source), source.link, source.mountAt}) {
            if (target.starts_with('/'))
                mount(realPlaceOf(source), target, isCached);
        }
    }
    std::vector<std::string> options;
    options.reserve(byTarget.size());
    for (const auto& [target, option] : byTarget)
        options.push_back(option);
    return options;
}

std::vector<std::string> runCommand(const run::Launch& launch, const run::RunFolder& folder,
                                    const RuntimeDetails& details, const std::string& runnerProgram)
{
    // Whoever is the owner outside, so that the job's files stay the owner's.
    const std::string user = details.isRootless ? "0:0" : std::to_string(::getuid()) + ':' + std::to_string(::getgid());
    std::vector<std::string> command{launch.container.runtime,
                                     "run",
                                     "--rm",
                                     "--pull=never",
                                     "--name=" + containerName(launch),
                                     "--log-driver=none",
                                     "--network=host",
                                     "--pids-limit=-1",
                                     "--security-opt=label=disable",
                                     "--user=" + user,
                                     std::string("--entrypoint=") + containedRunner};
    for (const std::vector<std::string>& options : {resourceOptions(launch, details),
                                                    mountOptions(launch, folder, runnerProgram),
                                                    {"--", launch.container.image, "init", folder.path}})
        command.insert(command.end(), options.begin(), options.end());
    return command;
}

} // namespace ty::runner
