#include "app/runner/setup/ShellHooks.h"

#include "app/common/system/Program.h"

#include <algorithm>
#include <fcntl.h>
#include <sstream>
#include <unistd.h>

namespace ty::runner {
namespace {

// For a POSIX shell's `-c`. The first takes the script as an argument, and the second has its file in $0.
constexpr const char* runText =
    R"(_ty_text=$1; shift; . "$_TRAINYARD_SHELL/hooks.sh"; eval "$_ty_text"; _ty_leave "$?")";
constexpr const char* runFile = R"(_ty_text=$(cat "$0"); . "$_TRAINYARD_SHELL/hooks.sh"
case $0 in */*) . "$0" ;; *) . "./$0" ;; esac; _ty_leave "$?")";

std::string hooksFolderOf(const run::RunFolder& folder)
{
    return folder.path + "/shell";
}

std::string writeShellFile(const run::RunFolder& folder, const std::string& name, const std::string& text)
{
    const std::string path = hooksFolderOf(folder) + '/' + name;
    const sys::File file = sys::File::open(path, O_WRONLY | O_CREAT | O_TRUNC);
    if (!file || sys::writeAll(file.fd(), text) != text.size())
        sys::throwLastError(path);
    return path;
}

/// Bash has the traps that the hooks need, so it also runs what is meant for `sh`. Then `echo` must do as in that.
std::vector<std::string> bashAsSh()
{
    if (std::error_code absent; fs::equivalent("/bin/sh", shellProgram(), absent))
        return {shellProgram()};
    return {shellProgram(), "-O", "xpg_echo"};
}

std::string joined(const std::vector<std::string>& words)
{
    std::string text;
    for (const std::string& word : words)
        text += word + ' ';
    return text;
}

/// What runs the `sh` script that follows it under the hooks.
std::string scriptRunner()
{
    if (shellProgram() == "/bin/sh")
        return "sh -c '" + std::string(runFile) + "' ";
    return joined(bashAsSh());
}

void installHooks(const run::RunFolder& folder)
{
    fs::create_directories(hooksFolderOf(folder));
    sys::setVariable("_TRAINYARD_SHELL", hooksFolderOf(folder));
    const std::string lead = "_ty_helpers='" + sys::helperPattern() + "'\n";
    writeShellFile(folder, "hooks.sh", lead + posixHooks);

    // Bash expands the variable's value. The one that is there may be Lmod's or an image's, and is read first.
    std::string escaped;
    for (const char letter :
         writeShellFile(folder, "hooks.bash", lead + "_ty_as_sh=(" + joined(bashAsSh()) + ")\n" + bashHooks)) {
        if (std::string_view("$`\\").find(letter) != std::string_view::npos)
            escaped += '\\';
        escaped += letter;
    }
    if (const std::string own = sys::variable("BASH_ENV"); !own.empty() && !own.ends_with("/shell/hooks.bash"))
        sys::setVariable("_TRAINYARD_BASH_ENV", own);
    sys::setVariable("BASH_ENV", escaped);
}

bool hasSeveralCommands(const std::string& script)
{
    return script.find_first_of(";&|(\n") != std::string::npos;
}

bool mayStartBackgroundJob(const std::string& script)
{
    for (size_t at = script.find('&', 1); at != std::string::npos; at = script.find('&', at + 1)) {
        const bool endsOperator = std::string_view("&|<>").find(script[at - 1]) != std::string_view::npos;
        if (!endsOperator && script[at + 1] != '&' && script[at + 1] != '>')
            return true;
    }
    return false;
}

bool isPosixScript(const std::string& path)
{
    if (path.find('/') == std::string::npos || ::access(path.c_str(), X_OK) != 0)
        return false;
    const std::string start = sys::File::open(path, O_RDONLY | O_NONBLOCK).readAt(0, 32);
    return start.starts_with("#!/bin/sh\n") || start.starts_with("#!/usr/bin/env sh\n")
           || (path.ends_with(".sh") && !start.starts_with("#!"));
}

std::vector<std::string> commandForScript(const run::RunFolder& folder, const std::string& script)
{
    const std::string shell = shellProgram();
    if (!hasSeveralCommands(script) && !script.starts_with("source ") && !script.starts_with(". ")) {
        if (script.starts_with("sh ") && script.find_first_not_of(' ', 3) != script.find('-'))
            return {shell, "-c", "exec " + scriptRunner() + script.substr(3), "bash"};
        if (isPosixScript(script.substr(0, script.find_first_of(" \t"))))
            return {shell, "-c", "exec " + scriptRunner() + script, "bash"};
        return {shell, "-c", script, "bash"};
    }
    sys::setVariable("_TRAINYARD_STRICT", "yes");
    if (shell == "/bin/sh")
        return {shell, "-c", runText, "sh", script};
    // Under `-c`, bash forgets a background job as soon as that has ended. It does not when it reads a file.
    // The file goes once it is open, since the script may hold a secret.
    if (mayStartBackgroundJob(script))
        return {shell, writeShellFile(folder, "command.sh",
                                      "command -p rm -f \"$0\" 2>/dev/null; BASH_ARGV0=bash; " + script + '\n')};
    return {shell, "-c", script, "bash"};
}

/// `find -exec` and a Makefile's recipe may hide a failure, and `env PYTHONPATH=...` hides the job's
/// copy from Python.
bool needsStandIn(const std::vector<std::string>& command)
{
    const auto replacesPythonPath = [](const std::string& word) { return word.starts_with("PYTHONPATH="); };
    return command.front() == "find" || command.front() == "make"
           || (command.front() == "env" && std::ranges::any_of(command, replacesPythonPath));
}

/// Bash reads its hooks by itself. A POSIX shell has to be told.
std::vector<std::string> commandForArguments(std::vector<std::string> command)
{
    if (command.front() == "bash" && !sys::findProgram("bash")) // Small images have only sh.
        command.front() = shellProgram();
    if (needsStandIn(command) && shellProgram() != "/bin/sh") {
        command.insert(command.begin(), {shellProgram(), "-c", R"sh(eval "$(printf '%q ' "$@")")sh", "bash"});
        return command;
    }
    if (isPosixScript(command.front()))
        command.insert(command.begin(), "/bin/sh");
    const std::string name = fs::path(command.front()).filename();
    if (name == "sh" && shellProgram() != "/bin/sh") {
        std::vector<std::string> inBash = bashAsSh();
        inBash.insert(inBash.end(), command.begin() + 1, command.end());
        return inBash;
    }
    if ((name != "sh" && name != "dash" && name != "ash") || command.size() < 2)
        return command;

    if (command[1] == "-c" && command.size() > 2 && hasSeveralCommands(command[2])) {
        const std::string text = std::exchange(command[2], runText);
        if (command.size() == 3)
            command.push_back(name);
        command.insert(command.begin() + 4, text);
    } else if (!command[1].starts_with('-') && ::access(command[1].c_str(), R_OK) == 0) {
        command.insert(command.begin() + 1, {"-c", runFile});
    }
    return command;
}

} // namespace

std::string shellProgram()
{
    for (const char* shell : {"/bin/bash", "/usr/bin/bash"}) {
        if (::access(shell, X_OK) == 0)
            return shell;
    }
    return "/bin/sh";
}

std::vector<std::string> withShellHooks(const run::RunFolder& folder, const std::string& script,
                                        std::vector<std::string> arguments)
{
    if (script.empty() && arguments.empty())
        return {};
    installHooks(folder);
    if (script.empty())
        return commandForArguments(std::move(arguments));
    std::vector<std::string> command = commandForScript(folder, script);
    command.insert(command.end(), arguments.begin(), arguments.end());
    return command;
}

std::optional<ShellFailure> reportedFailure(const run::RunFolder& folder)
{
    std::istringstream notes(sys::readSmallFile(hooksFolderOf(folder) + "/failed").value_or(""));
    ShellFailure failure;
    if (!(notes >> failure.exitCode) || failure.exitCode <= 0 || failure.exitCode > 0xFF)
        return std::nullopt;
    std::getline(notes >> std::ws, failure.command);
    return failure;
}

bool hasFinishedBeforeKill(const run::RunFolder& folder, pid_t shell)
{
    return sys::exists(hooksFolderOf(folder) + "/finished-" + std::to_string(shell));
}

bool hasScriptKilled(const run::RunFolder& folder)
{
    return sys::exists(hooksFolderOf(folder) + "/killed");
}

} // namespace ty::runner
