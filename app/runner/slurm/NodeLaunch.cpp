#include "app/runner/slurm/NodeLaunch.h"

#include "app/common/system/File.h"
#include "app/common/system/Process.h"
#include "app/common/system/Text.h"

#include <charconv>
#include <set>

namespace ty::runner {
namespace {

void nameHosts(std::string& text, const std::vector<std::string>& hosts)
{
    for (int node = 0; const std::string& host : hosts)
        text = sys::replaced(text, run::hostPlaceholder(node++), host);
}

/// Slurm's task is the supervisor. Lightning, Open MPI and others would take its rank and its count for the job's own.
bool isAboutTheSupervisor(const std::string& name)
{
    const std::set<std::string> aboutTheJob{
        "SLURM_JOB_ID",  "SLURM_JOB_NAME",     "SLURM_JOB_PARTITION", "SLURM_CONF",         "SLURM_JOB_ACCOUNT",
        "SLURM_JOB_QOS", "SLURM_JOB_NODELIST", "SLURM_TMPDIR",        "SLURM_CLUSTER_NAME", "SLURM_JOB_END_TIME"};
    return (name.starts_with("SLURM_") && !aboutTheJob.contains(name)) || name.starts_with("PMI")
           || name.starts_with("SRUN_") || name == "CUDA_VISIBLE_DEVICES";
}

run::Variables inheritedVariables()
{
    run::Variables variables = sys::ownVariables();
    // XDG_RUNTIME_DIR names the login host's folder, which a node does not have.
    const bool lacksRuntimeFolder = !fs::exists(sys::variable("XDG_RUNTIME_DIR"));
    std::erase_if(variables, [&](const auto& entry) {
        return isAboutTheSupervisor(entry.first) || (entry.first == "XDG_RUNTIME_DIR" && lacksRuntimeFolder);
    });
    variables.emplace_back("SLURM_OVERLAP", "1"); // So that an srun in the command finds room.
    return variables;
}

void takeGpus(run::Launch& launch)
{
    const std::vector<std::string> granted = sys::split(sys::variable("CUDA_VISIBLE_DEVICES"), ',');
    // Where Slurm confines a job to its devices, that list counts from 0. podman goes by the node's own numbers.
    const std::vector<std::string> ofNode = sys::split(sys::variable("SLURM_STEP_GPUS"), ',');
    for (const int gpu : launch.gpus) {
        if (gpu < std::ssize(granted) && granted[gpu].find('-') != std::string::npos) // A UUID
            launch.container.devices.push_back(granted[gpu]);
        else if (gpu < std::ssize(ofNode))
            launch.container.devices.push_back(ofNode[gpu]);
    }

    std::string visible;
    for (int& gpu : launch.gpus) {
        // With MIG, Slurm names a device by its UUID, and the place stays for want of a number.
        const std::string device = gpu < std::ssize(granted) ? granted[gpu] : std::to_string(gpu);
        std::from_chars(device.data(), device.data() + device.size(), gpu);
        visible += (visible.empty() ? "" : ",") + device;
    }
    // podman's container has only its own devices, which the server has numbered from 0.
    if (launch.container.image.empty())
        launch.variables.emplace_back("CUDA_VISIBLE_DEVICES", visible);
}

/// An MPI job's launch names the login host's runner, which a node with another processor cannot run.
void useOwnRunnerForMpi(run::Launch& launch)
{
    const fs::path own = sys::ownProgram();
    const std::string ofLoginHost = fs::path(own).replace_extension();
    const auto mailbox =
        std::ranges::find(launch.variables, run::mpiMailboxVariable, &run::Variables::value_type::first);
    if (own == ofLoginHost || mailbox == launch.variables.end())
        return;
    for (run::Container* container : {&launch.container, &launch.apptainer})
        std::ranges::replace(container->mounts, ofLoginHost, own.string());
    if (launch.script.find(ofLoginHost) != std::string::npos) {
        launch.script = sys::replaced(launch.script, ofLoginHost, own.string());
        return;
    }
    const fs::path agent = fs::path(mailbox->second) / run::mpiAgentName;
    fs::remove(agent);
    fs::create_symlink(own, agent);
}

} // namespace

run::Launch launchOnNode(const run::PlacedLaunch& placed, const std::vector<std::string>& hosts)
{
    run::Launch launch = placed.launch;
    launch.node = hosts.at(placed.node);
    launch.useCgroup = false;
    for (auto& [name, value] : launch.variables)
        nameHosts(value, hosts);
    for (auto& [name, text] : launch.files)
        nameHosts(text, hosts);
    launch.variables.emplace_back("TRAINYARD_NODE", launch.node);
    takeGpus(launch);
    useOwnRunnerForMpi(launch);

    launch.toolVariables = inheritedVariables();
    if (launch.container.image.empty() && launch.apptainer.image.empty()) {
        launch.baseVariables.insert(launch.baseVariables.begin(), launch.toolVariables.begin(),
                                    launch.toolVariables.end());
    }
    launch.nvidiaSmi = sys::findProgram("nvidia-smi").value_or("nvidia-smi");
    if (const std::optional<std::string> older = sys::findProgram("singularity");
        older && !sys::findProgram("apptainer"))
        launch.tools["apptainer"] = *older;
    return launch;
}

} // namespace ty::runner
