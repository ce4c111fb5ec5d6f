#include "app/runner/setup/Activation.h"

#include <nlohmann/json.hpp>

#include <array>
#include <sys/stat.h>
#include <unistd.h>

namespace ty::runner {
namespace {

void putFirstOnPath(const std::string& folder)
{
    if (const std::string path = sys::variable("PATH"); !path.starts_with(folder + ':'))
        sys::setVariable("PATH", folder + ':' + path);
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
                sys::setVariable(item.key(), item.value().get<std::string>());
        }
    };
    for (const std::string& file : filesIn(prefix / "etc/conda/env_vars.d", ".json"))
        apply(read(file));
    if (const nlohmann::json state = read(prefix / "conda-meta/state"); state.contains("env_vars"))
        apply(state["env_vars"]);
}

bool isInImage(const run::Launch& launch)
{
    return !launch.container.image.empty() || !launch.apptainer.image.empty() || launch.isInPod;
}

/// What is a venv on the desktop may be conda's on a cluster, and a recipe may build either.
std::string environmentKindOf(const run::Launch& launch, const fs::path& prefix)
{
    if (launch.packages.recipe.empty() && (launch.node.empty() || isInImage(launch)))
        return launch.environmentKind;
    if (sys::exists(prefix / "conda-meta"))
        return "conda";
    return sys::exists(prefix / "pyvenv.cfg") ? "venv" : launch.environmentKind;
}

} // namespace

void setLaunchVariables(const run::Launch& launch, const run::Variables& shellVariables)
{
    if (!isInImage(launch))
        ::clearenv();
    else if (const std::string home = sys::variable("HOME"); home == "/" || ::access(home.c_str(), W_OK) != 0)
        sys::setVariable("HOME", "/tmp"); // The image does not know this user.
    ::umask(launch.umask);
    std::array laterWins{&launch.baseVariables, &shellVariables, &launch.variables};
    if (launch.prefersBaseVariables)
        std::swap(laterWins[0], laterWins[1]);
    for (const run::Variables* variables : laterWins)
        sys::setVariables(*variables);
}

std::vector<std::string> activateEnvironment(const run::Launch& launch, const run::Variables& shellVariables)
{
    setLaunchVariables(launch, shellVariables);
    const fs::path prefix = launch.packages.recipe.empty() ? fs::path(launch.environmentPath)
                                                           : fs::weakly_canonical(launch.packages.prefix());
    if (prefix.empty())
        return {};
    if (!fs::is_directory(prefix))
        throw std::runtime_error("The environment “" + prefix.string() + "” is gone.");
    const std::string kind = environmentKindOf(launch, prefix);
    putFirstOnPath(kind == "host" || isInImage(launch) ? prefix : prefix / "bin");
    if (kind == "venv")
        sys::setVariable("VIRTUAL_ENV", prefix);
    if (kind != "conda")
        return {};

    const std::string name = prefix.parent_path().filename() == "envs" ? prefix.filename() : prefix;
    sys::setVariable("CONDA_PREFIX", prefix);
    sys::setVariable("CONDA_DEFAULT_ENV", fs::exists(prefix / "condabin") ? "base" : name);
    sys::setVariable("CONDA_SHLVL", "1");
    applyCondaVariables(prefix);
    return filesIn(prefix / "etc/conda/activate.d", ".sh");
}

void applyJobVariables(const run::Variables& variables)
{
    for (const auto& [name, value] : variables) {
        if (name != "PATH")
            sys::setVariable(name, value);
    }
}

} // namespace ty::runner
