#include "app/runner/setup/Activation.h"

#include "app/common/system/File.h"

#include <nlohmann/json.hpp>

#include <filesystem>

#include <array>
#include <sys/stat.h>
#include <unistd.h>

namespace ty::runner {
namespace {

namespace fs = std::filesystem;

void setVariable(const std::string& name, const std::string& value)
{
    ::setenv(name.c_str(), value.c_str(), 1);
}

std::string searchPath()
{
    const char* path = ::getenv("PATH");
    return path ? path : "";
}

void putFirstOnPath(const std::string& folder)
{
    if (const std::string path = searchPath(); !path.starts_with(folder + ':'))
        setVariable("PATH", folder + ':' + path);
}

std::vector<std::string> filesIn(const fs::path& folder, const std::string& extension)
{
    std::vector<std::string> files;
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
        if (entry.path().extension() == extension)
            files.push_back(entry.path());
    }
    std::ranges::sort(files);
    return files;
}

/// The variables that packages declare, then those of `conda env config vars set`.
void applyCondaVariables(const fs::path& prefix)
{
    const auto read = [](const std::string& path) {
        return nlohmann::json::parse(sys::readSmallFile(path).value_or(""), nullptr, false);
    };
    const auto apply = [](const nlohmann::json& variables) {
        for (const auto& item : variables.items()) {
            if (item.value() == "***unset***")
                ::unsetenv(item.key().c_str());
            else if (item.value().is_string())
                setVariable(item.key(), item.value().get<std::string>());
        }
    };
    for (const std::string& file : filesIn(prefix / "etc/conda/env_vars.d", ".json"))
        apply(read(file));
    if (const nlohmann::json state = read(prefix / "conda-meta/state"); state.contains("env_vars"))
        apply(state["env_vars"]);
}

} // namespace

std::vector<std::string> activateEnvironment(const run::Launch& launch, const run::Variables& shellVariables)
{
    const bool isInContainer = !launch.container.image.empty() || !launch.apptainer.image.empty() || launch.isInPod;
    if (!isInContainer)
        ::clearenv();
    else if (const char* home = ::getenv("HOME"); !home || home == std::string_view("/") || ::access(home, W_OK) != 0)
        setVariable("HOME", "/tmp"); // The image does not know this user.
    ::umask(launch.umask);
    std::array laterWins{&launch.baseVariables, &shellVariables, &launch.variables};
    if (launch.prefersBaseVariables)
        std::swap(laterWins[0], laterWins[1]);
    for (const run::Variables* variables : laterWins) {
        for (const auto& [name, value] : *variables)
            setVariable(name, value);
    }

    const fs::path prefix = launch.environmentPath;
    if (prefix.empty())
        return {};
    if (!fs::is_directory(prefix))
        throw std::runtime_error("The environment “" + prefix.string() + "” is gone.");
    putFirstOnPath(launch.environmentKind == "host" || isInContainer ? prefix : prefix / "bin");
    if (launch.environmentKind == "venv")
        setVariable("VIRTUAL_ENV", prefix);
    if (launch.environmentKind != "conda")
        return {};

    const std::string name = prefix.parent_path().filename() == "envs" ? prefix.filename() : prefix;
    setVariable("CONDA_PREFIX", prefix);
    setVariable("CONDA_DEFAULT_ENV", fs::exists(prefix / "condabin") ? "base" : name);
    setVariable("CONDA_SHLVL", "1");
    applyCondaVariables(prefix);
    return filesIn(prefix / "etc/conda/activate.d", ".sh");
}

void applyJobVariables(const run::Variables& variables)
{
    for (const auto& [name, value] : variables) {
        if (name != "PATH")
            setVariable(name, value);
    }
}

} // namespace ty::runner
