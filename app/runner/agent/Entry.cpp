#include "app/runner/agent/Entry.h"

#include "app/common/protocol/Masker.h"
#include "app/common/system/Text.h"
#include "app/runner/container/Apptainer.h"
#include "app/runner/setup/Activation.h"
#include "app/runner/setup/Redirection.h"
#include "app/runner/setup/ShellHooks.h"
#include "app/runner/transfer/Tool.h"
#include "models/readers/Reader.h"

#include "app/runner/setup/AddedPackages.h"
#include "app/runner/setup/SecretMarks.h"
#include "app/runner/supervisor/HelperProcess.h"
#include <algorithm>
#include <unistd.h>

namespace ty::runner {
namespace {

constexpr int cannotRun = 126;
constexpr int notFound = 127;

[[noreturn]] void giveUp(const Entry& entry, const std::string& message, int error = 0)
{
    if (entry.isTask)
        appendEvent(entry.folder, {.type = run::EventType::StartFailed, .error = error, .message = message});
    else
        sys::writeAll(STDERR_FILENO, message + '\n');
    ::_exit(error == ENOENT ? notFound : cannotRun);
}

/// Debian has `python3` but no `python`, which is what nearly every training command says.
void supplyPython(const Entry& entry, const std::vector<std::string>& command)
{
    const bool ownPath =
        std::ranges::any_of(entry.launch.variables, [](const auto& variable) { return variable.first == "PATH"; });
    const std::optional<std::string> python3 = sys::findProgram("python3");
    if (sys::findProgram("python") || !python3 || (ownPath && command.front() != "python"))
        return;
    const std::string folder = entry.folder.path + "/bin";
    std::error_code alreadyThere;
    fs::create_directory(folder, alreadyThere);
    fs::create_symlink(*python3, folder + "/python", alreadyThere);
    sys::setVariable("PATH", sys::variable("PATH") + ':' + asSearchEntry(folder));
}

std::vector<std::string> taskCommandOf(const Entry& entry)
{
    std::vector<std::string> arguments =
        entry.secrets.arguments.empty() ? entry.launch.arguments : entry.secrets.arguments;
    if (entry.launch.script.empty() && !arguments.empty() && arguments.front() == run::imageCommand
        && !entry.launch.apptainer.image.empty())
        arguments.front() = "/.singularity.d/runscript";
    std::ranges::copy(sys::split(sys::readSmallFile(entry.folder.resumeArguments()).value_or(""), '\0'),
                      std::back_inserter(arguments));
    const auto unmasked = entry.secrets.scripts.find(entry.launch.script);
    const std::string& script = unmasked == entry.secrets.scripts.end() ? entry.launch.script : unmasked->second;
    try {
        return withShellHooks(entry.folder, script, arguments);
    } catch (const std::system_error& error) {
        giveUp(entry, "The run folder could not be written to: " + error.code().message() + '.');
    }
}

std::vector<std::string> commandOf(const Entry& entry)
{
    if (entry.isTask)
        return taskCommandOf(entry);
    if (!entry.command.empty())
        return entry.command;
    if (shellProgram() == "/bin/sh")
        return {"/bin/sh", "-i"};
    // Without the user's start-up files, which commonly activate another environment.
    sys::setVariable("PS1", R"(\[\e[1;34m\]$TRAINYARD_TASK\[\e[0m\] \[\e[36m\]\W\[\e[0m\] \$ )");
    sys::setVariable("PROMPT_COMMAND", "alias ls='ls --color=auto' grep='grep --color=auto'; unset PROMPT_COMMAND");
    sys::setVariable("HISTFILE", entry.folder.path + "/shell-history");
    return {shellProgram(), "--noprofile", "--norc"};
}

void addPackages(const Entry& entry)
{
    try {
        if (entry.isTask)
            installAddedPackages(entry.launch);
    } catch (const std::exception& error) {
        entry.note(run::EventType::StartFailed, "The job's packages could not be installed: " + causeOf(error) + '.',
                   "environment");
        ::_exit(cannotRun);
    }
    activateAddedPackages(entry.launch);
}

/// Adds the arguments with which a runner takes the entry up again. The secrets stay in a descriptor.
void addWayBack(std::vector<std::string>& command, const char* verb, const Entry& entry)
{
    const run::Secrets needed{.variables = entry.secrets.variables,
                              .arguments = entry.secrets.arguments,
                              .masks = entry.secrets.masks,
                              .shellVariables = entry.secrets.shellVariables,
                              .scripts = entry.secrets.scripts};
    const int secrets = ::dup(sys::File::inMemory(run::serialize(needed)).fd());
    command.insert(command.end(),
                   {verb, entry.folder.path, entry.isTask ? "task" : "session", std::to_string(secrets)});
    command.insert(command.end(), entry.command.begin(), entry.command.end());
}

[[noreturn]] void enterImage(const Entry& entry)
{
    ToolCall call{apptainerCommand(entry.launch, entry.folder)};
    addWayBack(call.arguments, "inside", entry);
    run::Launch launch = entry.launch;
    restoreSecretsIn(launch.toolVariables, entry.secrets);
    becomeTool(launch, call);
    giveUp(entry, "Apptainer could not be started on " + entry.launch.node + '.');
}

} // namespace

void Entry::note(run::EventType type, const std::string& message, const std::string& stage) const
{
    appendEvent(folder, {.type = type, .message = run::Masker::apply(secrets.masks, message), .stage = stage});
}

pid_t startTask(const Entry& entry, const sys::File& output, const std::optional<sys::ProcessScope>& scope)
{
    const pid_t pid = ::fork();
    if (pid < 0)
        sys::throwLastError("The task could not be started");
    if (pid > 0)
        return pid;
    ::setsid();
    if (scope)
        scope->enter();
    ::dup2(output.fd(), STDOUT_FILENO);
    ::dup2(output.fd(), STDERR_FILENO);
    sys::restoreDefaultSignals();
    enter(entry);
}

void enter(const Entry& entry)
{
    if (!entry.launch.apptainer.image.empty() && !entry.isInsideImage)
        enterImage(entry);
    std::vector<std::string> scripts;
    try {
        const bool stays = entry.launch.container.keepsImageFolder && fs::current_path() != "/";
        if (!stays && ::chdir(entry.launch.workdir.c_str()) != 0)
            giveUp(entry,
                   "The folder “" + entry.launch.workdir + "” could not be entered: " + sys::lastErrorText() + '.');
        scripts = activateEnvironment(entry.launch, entry.secrets.shellVariables);
        restoreOwnSecrets(entry.secrets);
        sys::setVariable("PWD", stays ? fs::current_path().string() : entry.launch.workdir);
    } catch (const fs::filesystem_error& error) {
        giveUp(entry, "“" + error.path1().string() + "” could not be prepared: " + error.code().message() + '.');
    } catch (const std::exception& error) {
        giveUp(entry, error.what());
    }
    if (scripts.empty())
        startProgram(entry);

    // The scripts run in a function, so that they cannot disturb the arguments. The way back is through /proc, since
    // an upgrade may have replaced the runner's file.
    std::vector<std::string> command{shellProgram(), "-c", R"(load() { set --; . "$script"; }
while [ "$1" != -- ]; do script=$1; load; shift; done; shift; exec "$@")",
                                     "activate"};
    command.insert(command.end(), scripts.begin(), scripts.end());
    command.insert(command.end(), {"--", sys::procPath(::getppid()) + "/exe"});
    addWayBack(command, "enter", entry);
    sys::execute(command);
    giveUp(entry, "The environment could not be activated: " + sys::lastErrorText() + '.');
}

void startProgram(const Entry& entry)
{
    applyJobVariables(entry.launch.variables);
    applyJobVariables(entry.secrets.variables);
    addPackages(entry);
    redirectToCopy(entry.launch);
    installPythonHook(entry.launch, entry.folder);
    if (entry.isTask)
        sys::setVariable("_TRAINYARD_RECORDS", entry.launch.sharedFolders.empty() ? "1" : "writes");
    ::unsetenv("_TRAINYARD_NOTED"); // It may have come with the shell of a job that submitted this one.
    if (entry.launch.isInPlace)     // This tag tells the job's runs from others in the folder's database.
        ::setenv("MLFLOW_RUN_CONTEXT",
                 (std::string("{\"") + readers::RunFilter::jobTag + "\": \"" + entry.launch.job + "\"}").c_str(), 0);
    if (!entry.isTask && ::isatty(STDIN_FILENO) == 1)
        sys::setVariable("TERM", "xterm-256color");
    const std::vector<std::string> command = commandOf(entry);
    if (command.empty())
        giveUp(entry, "There is nothing to run.");
    supplyPython(entry, command);
    if (entry.isTask) // A container's numbers mean nothing outside it.
        appendEvent(entry.folder,
                    {.type = run::EventType::Started,
                     .pid = entry.launch.container.image.empty() && !entry.launch.isInPod ? ::getpid() : 0});

    sys::execute(command);
    const int error = errno;
    const std::string cause = sys::lastErrorText();
    const std::string& program = command.front();
    if (error != ENOENT)
        giveUp(entry, "“" + program + "” could not be started: " + cause + '.', error);
    if (program.find('/') != std::string::npos && sys::exists(program))
        giveUp(entry, "The interpreter that “" + program + "” names in its first line was not found.", error);
    giveUp(entry, "The command “" + program + "” was not found.", error);
}

} // namespace ty::runner
