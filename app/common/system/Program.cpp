#include "app/common/system/Program.h"

#include "app/common/system/File.h"
#include "app/common/system/Process.h"
#include "app/common/system/Text.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <set>
#include <sys/wait.h>

namespace ty::sys {
namespace {

/// A program, script or module, for some with its first argument.
constexpr std::array helperCommands{
    // Viewers and servers.
    "tensorboard", "tensorboard.main", "visualdl", "visdom", "visdom.server", "mlflow ui", "mlflow server", "aim up",
    "optuna-dashboard", "jupyter lab", "jupyter notebook", "jupyter-lab", "jupyter-notebook", "code-server",
    "streamlit run", "http.server", "vllm serve", "vllm.entrypoints.openai.api_server", "ollama serve", "redis-server",
    "memcached", "mongod", "etcd", "Xvfb", "Xorg", "x11vnc", "sshd", "ngrok", "cloudflared",
    // Monitors.
    "watch", "top", "htop", "nvtop", "nvitop", "gpustat", "vmstat", "iostat", "dstat", "dcgmi dmon", "nvidia-smi dmon",
    "nvidia-smi pmon",
    // What libraries and tools leave behind.
    "ssh-agent", "gpg-agent", "dbus-daemon", "dbus-launch", "wandb-core", "wandb-service", "wandb service",
    "torch_shm_manager", "raylet", "gcs_server", "log_monitor.py", "nvidia-cuda-mps-control", "squashfuse",
    "squashfuse_ll", "fuse-overlayfs", "catatonit"};

std::string fileNameOf(const std::string& path)
{
    return path.substr(path.rfind('/') + 1);
}

bool isShellName(const std::string& name)
{
    static const std::set<std::string> names{"sh", "bash", "dash", "ash", "zsh", "ksh"};
    return names.contains(name);
}

/// Where the script stands among the arguments. Past their end if there is none.
size_t scriptIndexOf(const Program& program)
{
    if (!program.isPython() && !isShellName(program.name()))
        return 0;
    const std::vector<std::string>& arguments = program.arguments;
    for (size_t i = 1; i < arguments.size(); ++i) {
        const std::string& argument = arguments[i];
        if (!argument.starts_with('-'))
            return i;
        if (!argument.starts_with("--") && argument.ends_with('c'))
            break;
        if (argument == "-W" || argument == "-X" || argument == "-o" || (argument == "-O" && !program.isPython()))
            ++i;
    }
    return arguments.size();
}

bool isHelper(const Program& program)
{
    const std::vector<std::string>& arguments = program.arguments;
    std::string script = program.script();
    if (script == "nvidia-smi") {
        const auto loops = [](const std::string& word) { return word.starts_with("-l") || word.starts_with("--loop"); };
        if (std::ranges::any_of(arguments, loops))
            return true;
    }
    if (std::ranges::any_of(arguments, [](const std::string& word) { return word.find("/ray/") != word.npos; })
        && (script == "monitor.py" || script == "dashboard.py"))
        return true;
    script = script.substr(0, script.find('(')); // W&B puts its port into its name.
    const size_t next = scriptIndexOf(program) + 1;
    const std::string withVerb = next < arguments.size() ? script + ' ' + arguments[next] : script;
    return std::ranges::any_of(helperCommands, [&](const char* known) { return script == known || withVerb == known; });
}

/// A line such as `SigCgt:` of /proc/PID/status.
class SignalSet {
public:
    SignalSet(const std::string& status, const std::string& label)
    {
        if (const size_t at = status.find('\n' + label); at != std::string::npos)
            m_bits = std::strtoull(status.c_str() + at + 1 + label.size(), nullptr, 16);
    }

    bool has(int signal) const { return ((m_bits >> (signal - 1)) & 1) != 0; }

private:
    std::uint64_t m_bits = 0;
};

void readDescriptors(Program& program)
{
    std::error_code error;
    std::error_code closed;
    for (fs::directory_iterator entry(procPath(program.pid) + "/fd", error), end; !error && entry != end;
         entry.increment(error)) {
        const std::string number = entry->path().filename();
        const std::string target = fs::read_symlink(entry->path(), closed);
        const bool isPipe = target.starts_with("pipe:");
        if (number != "0" && number != "1" && number != "2")
            program.hasChannels |= isPipe || target.starts_with("socket:");
        else if (isPipe && number == "0")
            program.inputPipe = target;
        else if (isPipe)
            program.outputPipes.push_back(target);
    }
}

/// With any EXIT trap, and so under the shell hooks, bash catches every deadly signal. The hooks note the script's own.
void readTraps(Program& shell, const SignalSet& caught, const std::string& variables)
{
    const std::string name = "_TRAINYARD_SHELL=";
    std::string traps;
    if (const size_t at = variables.find(name); at != std::string::npos) {
        const size_t start = at + name.size();
        const std::string folder = variables.substr(start, variables.find('\0', start) - start);
        traps = readSmallFile(folder + "/traps-" + std::to_string(shell.pid)).value_or("");
    }
    shell.hasExitTrap = traps.find("EXIT") != std::string::npos;
    shell.hasTermTrap = caught.has(SIGTERM) && (!caught.has(SIGILL) || traps.find("TERM") != std::string::npos);
}

} // namespace

std::optional<Program> Program::of(pid_t pid)
{
    const std::optional<ProcessStat> stat = statOf(pid);
    if (!stat)
        return std::nullopt;
    Program program{.pid = pid,
                    .parent = stat->parent,
                    .startTime = stat->startTime,
                    .state = stat->isDead || stat->state != 'Z' ? stat->state : 'S',
                    .isFork = stat->isFork,
                    .isInSessionsGroup = stat->isInSessionsGroup,
                    .cpuSeconds = stat->cpuSeconds};
    program.arguments = split(readProcFile(pid, "cmdline"), '\0');
    if (program.arguments.empty())
        program.arguments.push_back(stat->name);

    const std::string status = readProcFile(pid, "status");
    const SignalSet caught(status, "SigCgt:");
    // POSIX has a shell ignore SIGINT and SIGQUIT in a background command. Programs often set a handler for the first.
    program.isInBackground = SignalSet(status, "SigIgn:").has(SIGQUIT);
    program.handlesTerm = caught.has(SIGTERM) || SignalSet(status, "SigBlk:").has(SIGTERM)
                          || readProcFile(pid, "wchan").find("sigtimedwait") != std::string::npos;
    // Older versions of PyTorch give a worker no name. Python's faulthandler would catch SIGILL too.
    program.isLoaderWorker = stat->name == "pt_data_worker"
                             || (program.isWorker() && caught.has(SIGBUS) && caught.has(SIGFPE) && !caught.has(SIGILL)
                                 && caught.has(SIGTERM));

    const std::string variables = readProcFile(pid, "environ");
    const auto hasVariable = [&variables](const char* name) { return variables.find(name) != std::string::npos; };
    program.isRank =
        hasVariable("TORCHELASTIC_RUN_ID=") || hasVariable("OMPI_COMM_WORLD_RANK=") || hasVariable("MPI_LOCALRANKID=");
    program.reachesOtherNodes = hasVariable("HYDRA_LAUNCHER_EXEC="); // One of those that route MPI on a cluster.
    program.writtenBytes = readLabelledNumber(procPath(pid) + "/io", "wchar:").value_or(0);
    readDescriptors(program);
    if (isShellName(program.name()))
        readTraps(program, caught, variables);
    return program;
}

Program::Kind Program::kind() const
{
    static const std::set<std::string> utilities{"sleep", "tee",  "cat", "tail", "head", "grep",   "sed",       "awk",
                                                 "gawk",  "mawk", "ts",  "tr",   "cut",  "logger", "nvidia-smi"};
    if (isHelper(*this))
        return Kind::Helper;
    if (isShellName(name()))
        return Kind::Shell;
    return utilities.contains(name()) ? Kind::Utility : Kind::Work;
}

std::string Program::name() const
{
    return arguments.empty() ? std::string() : fileNameOf(arguments.front());
}

std::string Program::script() const
{
    const size_t index = scriptIndexOf(*this);
    return index < arguments.size() ? fileNameOf(arguments[index]) : std::string();
}

std::string Program::label() const
{
    constexpr size_t longest = 80;
    const std::string file = script();
    const std::string text = file.empty() || file == name() ? name() : name() + ' ' + file;
    return text.substr(0, longest);
}

bool Program::isPython() const
{
    return name().starts_with("python");
}

bool Program::isWorker() const
{
    return isFork || std::ranges::any_of(arguments, [](const std::string& word) {
               return word.starts_with("from multiprocessing.") || word.find(".loky.") != std::string::npos
                      || word.find("/compile_worker/") != std::string::npos;
           });
}

std::vector<Program> programsOf(const std::vector<pid_t>& processes)
{
    std::vector<Program> programs;
    for (const pid_t pid : processes) {
        if (std::optional<Program> program = Program::of(pid))
            programs.push_back(std::move(*program));
    }
    return programs;
}

std::vector<const Program*> ancestorsOf(const Program& program, const std::vector<Program>& programs)
{
    std::vector<const Program*> ancestors;
    // The bound is for a circle, which an id that was used again while /proc was read could make.
    for (pid_t next = program.parent; ancestors.size() < programs.size();) {
        const auto found = std::ranges::find(programs, next, &Program::pid);
        if (found == programs.end())
            break;
        ancestors.push_back(&*found);
        next = found->parent;
    }
    return ancestors;
}

std::string helperPattern()
{
    std::string pattern = "nvidia-smi|tail";
    for (const char* command : helperCommands)
        pattern += std::string("|") + command;
    return pattern;
}

std::optional<EndedChild> reapChild()
{
    siginfo_t info = {};
    if (::waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid == 0)
        return std::nullopt;
    EndedChild child{Program::of(info.si_pid).value_or(Program{.pid = info.si_pid})};
    ::wait4(info.si_pid, &child.status, 0, &child.usage);
    return child;
}

bool hasPendingSignal(pid_t pid, int signal)
{
    return SignalSet(readProcFile(pid, "status"), "ShdPnd:").has(signal);
}

} // namespace ty::sys
